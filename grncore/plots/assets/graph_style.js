// How genes and edges look, as vis-network options. Names only ever become canvas or DOM text.

const FONT = '"Source Sans", system-ui, sans-serif';
const HEADS = { 1: "arrow", "-1": "bar", 0: "circle" };
const VERBS = { 1: "activates", "-1": "represses", 0: "regulates" };
export const GAINED = "#00b38355";
export const LOST = "#e5484d40";
const ruler = document.createElement("canvas").getContext("2d");

// The prefix keeps names such as "7157" and "constructor" from meaning anything to vis-network.
export const nodeId = (gene) => `gene ${gene}`;

export const OPTIONS = {
  layout: { randomSeed: 1, improvedLayout: false },
  physics: {
    enabled: false,
    solver: "forceAtlas2Based",
    forceAtlas2Based: { springLength: 60, centralGravity: 0.015 },
    stabilization: false,
  },
  interaction: { hover: true, tooltipDelay: 250, selectConnectedEdges: false, zoomSpeed: 0.6 },
  nodes: { shape: "box", borderWidth: 1, borderWidthSelected: 3, labelHighlightBold: false },
  edges: { smooth: false, hoverWidth: 1.5, selectionWidth: 1.5 },
};

// `about` may give the gene a name to show, a note for its tooltip, and a fill.
export function nodeStyle(gene, isRegulator, faded, { ink, paper }, about = {}) {
  const name = about.name ?? gene;
  const label = name.length > 18 ? `${name.slice(0, 17)}…` : name;
  const [size, margin] = isRegulator ? [16, 5] : [13, 2.5];
  const colour = { background: about.fill ?? (isRegulator ? ink : paper), border: "#8a94a0" };
  const text = about.fill ? "#111" : isRegulator && !faded ? paper : ink;
  ruler.font = `${size}px ${FONT}`;
  return {
    id: nodeId(gene),
    gene,
    label,
    title: (about.name ? `${name} (${gene})` : gene) + (about.note ? `: ${about.note}` : ""),
    margin,
    font: {
      size,
      face: FONT,
      color: faded && !isRegulator ? "#8a94a0" : text,
    },
    color: { ...colour, highlight: colour, hover: { ...colour, border: ink } },
    opacity: faded ? 0.25 : 1,
    shapeProperties: { borderRadius: isRegulator ? 4 : 8 },
    box: { width: ruler.measureText(label).width + 2 * margin, height: size + 2 * margin },
  };
}

export function edgeStyle(edge, kind, { faded, curved, nameOf }) {
  const changed = Boolean(edge.gained || edge.lost);
  const width = kind.dashes ? 1.6 : 1.1 + 1.3 * edge.strength;
  return {
    id: edge.id,
    from: nodeId(edge.regulator),
    to: nodeId(edge.target),
    width,
    title: `${nameOf(edge.regulator)} ${VERBS[edge.sign]} ${nameOf(edge.target)} (${kind.label.toLowerCase()})`,
    color: {
      color: kind.colour,
      highlight: kind.colour,
      hover: kind.colour,
      opacity: faded ? 0.2 : 1,
    },
    dashes: kind.dashes ?? false,
    arrowStrikethrough: edge.sign < 0,
    arrows: {
      to: { enabled: true, type: HEADS[edge.sign], scaleFactor: edge.sign < 0 ? 0.6 : 0.5 },
    },
    background: { enabled: changed && !faded, color: edge.gained ? GAINED : LOST, size: 8 },
    // vis-network draws a background only behind curves, so a changed edge is a flat one.
    smooth: {
      enabled: curved || changed,
      type: "curvedCW",
      roundness: curved ? 0.15 : 0,
    },
  };
}

const swatch = (body) =>
  `<svg viewBox="0 0 28 12" width="24" height="12" stroke-width="2">${body}</svg>`;
const SHAFT = '<path d="M1 6h21" stroke="currentcolor"/>';

export const kindSwatch = ({ colour, dashes }) =>
  swatch(
    `<path d="M1 6h26" stroke="${colour}" stroke-width="3" stroke-dasharray="${dashes ?? ""}"/>`,
  );

export const fillSwatch = (colour) =>
  swatch(`<rect x="4" width="20" height="12" rx="3" fill="${colour}"/>`);

export const SWATCHES = {
  Regulator: fillSwatch("currentcolor"),
  1: swatch(`${SHAFT}<path d="m19 1 9 5-9 5z" fill="currentcolor"/>`),
  "-1": swatch(`${SHAFT}<path d="M22 0v12" stroke="currentcolor"/>`),
  0: swatch(`${SHAFT}<circle cx="23" cy="6" r="4" fill="currentcolor"/>`),
};
export const SIGN_NAMES = { 1: "Activates", "-1": "Represses", 0: "Sign unknown" };
