const load = (name) => import(new URL(`scripts/${name}`, location.href));

export default async function ({ parentElement, data, setTriggerValue }) {
  const [{ Graph }] = await Promise.all([load("graph.js"), load("vis-network.js"), document.fonts.ready]);
  // Graphs outlive their page, so that one is found as it was left.
  const graphs = (Graph.byName ??= new Map());
  parentElement.style.setProperty("--height", `${data.height}px`);
  if (!graphs.has(data.name)) graphs.set(data.name, new Graph(data.name, parentElement));
  const graph = graphs.get(data.name);
  if (graph.root.parentNode !== parentElement) parentElement.append(graph.root);
  graph.onClick = data.clickable ? (point) => setTriggerValue("click", { point }) : null;
  const style = getComputedStyle(parentElement);
  const colour = (name) => style.getPropertyValue(`--st-${name}-color`);
  graph.show(data.view, { ink: colour("text"), paper: colour("background") });
}
