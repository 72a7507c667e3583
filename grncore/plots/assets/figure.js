// Draws a plotly figure in the page's colours, in place, with a button that saves it as SVG.

const CONFIG = { displayModeBar: false, responsive: true, showTips: false };

function inked(figure, ink, paper) {
  const { data, layout } = structuredClone(figure);
  layout.template.layout.font.color = ink;
  layout.template.layout.paper_bgcolor = paper;
  return { data, layout };
}

// Saves an SVG element as a file, whose description says which data and settings made it.
export function downloadSvg(svg, name, madeBy) {
  const description = document.createElementNS("http://www.w3.org/2000/svg", "desc");
  description.textContent = madeBy ?? "";
  svg.prepend(description);
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: `${name}.svg`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export async function drawFigure(parent, { figure, name, madeBy }, onClick) {
  if (!parent.querySelector(".grn-figure")) {
    parent.insertAdjacentHTML(
      "beforeend",
      `<div class="grn-figure"><div role="img"></div>
      <button class="grn-button" title="Save this figure as SVG">SVG</button></div>`,
    );
    const plot = parent.querySelector("[role=img]");
    new ResizeObserver(() => {
      if (plot.offsetWidth && plot.data && plot.offsetWidth !== plot.drawnWidth) {
        plot.drawnWidth = plot.offsetWidth;
        Plotly.Plots.resize(plot);
      }
    }).observe(plot);
  }
  const [plot, button] = parent.querySelector(".grn-figure").children;
  plot.style.height = `${figure.layout.height}px`;
  plot.ariaLabel = name;
  plot.drawnWidth = plot.offsetWidth;
  button.onclick = async () => {
    const size = { width: plot.offsetWidth, height: plot.offsetHeight };
    const options = { format: "svg", imageDataOnly: true, ...size };
    const text = await Plotly.toImage(inked(figure, "#222", "white"), options);
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    downloadSvg(svg, name, madeBy);
  };
  const { data, layout } = inked(figure, getComputedStyle(parent).color, "rgba(0,0,0,0)");
  await Plotly.react(plot, data, layout, CONFIG);
  plot.removeAllListeners("plotly_click");
  // A slice can stand for several points, so a pie gives a list.
  const about = ({ data, customdata }) => (data.type === "pie" ? customdata[0] : customdata);
  if (onClick) plot.on("plotly_click", ({ points }) => onClick(about(points[0])));
  plot.dataset.drawn = Number(plot.dataset.drawn ?? 0) + 1;
}

export function eraseFigure(parent) {
  Plotly.purge(parent.querySelector("[role=img]"));
}
