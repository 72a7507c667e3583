// A table whose text wraps, so that sentences can be read whole. Cells only ever become DOM text.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const classOf = ({ length }) => (length > 60 ? "grn-long" : length < 14 ? "grn-short" : "");

export default function ({ parentElement, data, setTriggerValue }) {
  const frame = parentElement.querySelector(".grn-table") ?? add(parentElement, "div");
  frame.className = "grn-table";
  frame.style.maxHeight = `${data.height}px`;
  const table = document.createElement("table");
  const heading = add(add(table, "thead"), "tr");
  if (data.opens) add(heading, "th");
  for (const { label, help } of data.columns) add(heading, "th", { textContent: label, title: help });
  const body = add(table, "tbody");
  data.rows.forEach((cells, place) => {
    const row = add(body, "tr");
    const onclick = () => setTriggerValue("open", { place });
    if (data.opens) add(add(row, "td"), "button", { textContent: "Open", onclick });
    for (const textContent of cells)
      add(row, "td", { textContent, className: classOf(textContent) });
  });
  frame.replaceChildren(table);
}
