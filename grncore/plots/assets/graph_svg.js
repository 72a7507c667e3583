// Saves the drawn network as SVG, in black on white. vis-network itself only draws on a canvas.

import { downloadSvg } from "./figure.js";

const HEAD_SHAPES = {
  arrow: "M0 0-9-4v8z",
  bar: "M0-6v12h-2v-12z",
  circle: "M0 0a3 3 0 1 0 0 .1z",
};

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function addEdge(svg, edge, from, to, box) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const inside = Math.min((box.width / 2 + 2) / Math.abs(dx), (box.height / 2 + 2) / Math.abs(dy));
  const length = Math.hypot(dx, dy) * (1 - inside);
  const turn = `translate(${from.x} ${from.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  const { color, opacity } = edge.color;
  const group = add(svg, "g", {
    transform: `${turn} translate(0 ${20 * edge.smooth.roundness})`,
    opacity,
  });
  add(group, "path", {
    d: `M0 0H${length - 2}`,
    stroke: color,
    "stroke-width": edge.width,
    "stroke-dasharray": edge.dashes || "none",
  });
  add(group, "path", {
    d: HEAD_SHAPES[edge.arrows.to.type],
    fill: color,
    transform: `translate(${length})`,
  });
}

export function saveSvg(name, nodes, edges, places, kinds, madeBy) {
  const span = (axis) => {
    const values = Object.values(places).map((place) => place[axis]);
    return [Math.min(0, ...values) - 80, Math.max(0, ...values) - Math.min(0, ...values) + 160];
  };
  const [[left, width], [top, height]] = [span("x"), span("y")];
  const frame = {
    viewBox: `${left} ${top} ${width} ${height}`,
    width,
    height,
    "font-family": "sans-serif",
  };
  const svg = add(document.createDocumentFragment(), "svg", frame);
  add(svg, "rect", { x: left, y: top, width, height, fill: "white" });
  const boxes = new Map(nodes.map((node) => [node.id, node.box]));
  for (const edge of edges)
    addEdge(svg, edge, places[edge.from], places[edge.to], boxes.get(edge.to));
  for (const { id, box, label, font, color } of nodes) {
    const { x, y } = places[id];
    add(svg, "rect", {
      x: x - box.width / 2,
      y: y - box.height / 2,
      ...box,
      rx: 5,
      fill: color.background,
      stroke: color.border,
    });
    const centred = { x, y: y + font.size * 0.32, "text-anchor": "middle" };
    add(svg, "text", { ...centred, "font-size": font.size * 0.88, fill: font.color }, label);
  }
  kinds.forEach(({ label, colour }, index) =>
    add(
      svg,
      "text",
      { x: left + 20 + 130 * index, y: top + height - 20, fill: colour },
      `— ${label}`,
    ),
  );
  downloadSvg(svg, name, madeBy);
}
