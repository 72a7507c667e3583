// A table whose text wraps, so that sentences can be read whole. Cells only ever become DOM text.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const classOf = ({ length }) => (length > 60 ? "grn-long" : length < 14 ? "grn-short" : "");

// Numbers by their value and text by the alphabet. Empty cells stay last either way.
function sort(heading, column) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const number = (text) => Number(text.replace(/[,%]/g, ""));
  const compare = (a, b) => !a - !b || direction * (number(a) - number(b) || a.localeCompare(b));
  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[column].textContent;
  body.append(...[...body.rows].sort((a, b) => compare(text(a), text(b))));
}

export default function ({ parentElement, data, setTriggerValue }) {
  const frame = parentElement.querySelector(".grn-table") ?? add(parentElement, "div");
  frame.className = "grn-table";
  frame.style.maxHeight = `${data.height}px`;
  const table = document.createElement("table");
  const heading = add(add(table, "thead"), "tr");
  if (data.opens) add(heading, "th");
  data.columns.forEach(({ label, help }, column) => {
    const cell = add(heading, "th", { title: help });
    add(cell, "button", { textContent: label, onclick: () => sort(cell, column + data.opens) });
  });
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
