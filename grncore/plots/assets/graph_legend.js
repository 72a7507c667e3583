// The legend and the caption under the network.

import { counted, stands } from "./graph_parts.js";
import { GAINED, LOST, SIGN_NAMES, SWATCHES, fillSwatch, kindSwatch } from "./graph_style.js";

function legendEntry(tag, swatch, label) {
  const element = Object.assign(document.createElement(tag), { innerHTML: swatch });
  element.append(label);
  return element;
}

// A button for each kind of edge that the network has, then the marks that are in the drawing.
export function legendOf({ all, part: { drawn }, view, hidden }, toggle) {
  const present = new Set(all.map((edge) => edge.kind));
  const kinds = Object.entries(view.kinds)
    .filter(([name]) => present.has(name) && name !== "lost")
    .map(([name, kind]) =>
      Object.assign(legendEntry("button", kindSwatch(kind), kind.label), {
        title: `${kind.help} Click to hide or show them.`,
        ariaPressed: String(!hidden.has(name)),
        onclick: () => toggle(name),
      }),
    );
  const signs = [1, -1, 0].filter((sign) => drawn.some((edge) => edge.sign === sign));
  const marks = ["Regulator", ...signs];
  return [
    ...kinds,
    ...marks.map((name) => legendEntry("span", SWATCHES[name], SIGN_NAMES[name] ?? name)),
    ...view.fills.map(([label, colour]) => legendEntry("span", fillSwatch(colour), label)),
  ];
}

// What the last change did, in the colours that mark those edges.
export function changesOf({ changes }) {
  if (!changes) return [];
  if (!changes.gained && !changes.lost)
    return [`Last change: the same edges${changes.reordered ? ", reordered" : ""}`];
  const mark = (name, colour) =>
    Object.assign(document.createElement("mark"), {
      textContent: `${changes[name].toLocaleString("en")} ${name}`,
      style: `background: ${colour}`,
    });
  return ["Last change: ", mark("gained", GAINED), " ", mark("lost", LOST)];
}

export function captionOf({ part: { drawn, about }, view, focus, onClick }) {
  if (focus && !drawn.length) return `${about} has no edge in this network.`;
  const [shown, total] = [drawn.filter(stands).length, counted(view.total, "edge")];
  const amount = shown === view.total ? `${total}, all shown.` : `${shown} of ${total}.`;
  const hint = onClick ? " Click an edge or a gene." : "";
  return (about && `${about}: `) + amount + hint;
}
