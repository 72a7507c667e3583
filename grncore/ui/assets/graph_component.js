const load = (name) => import(new URL(`scripts/${name}`, location.href));

export default async function ({ parentElement, data, setTriggerValue }) {
  const [{ Graph }] = await Promise.all([
    load("graph.js"),
    load("vis-network.js"),
    document.fonts.ready,
  ]);
  if (!parentElement.isConnected) return undefined; // replaced while the scripts loaded
  parentElement.style.setProperty("--height", `min(${data.height}px, max(100vh - 12.4rem, 24rem))`);

  // A graph outlives its page, so that it is found as it was left.
  const kept = (Graph.kept ??= new Map());
  if (!kept.has(data.name))
    kept.set(data.name, { graph: new Graph(data.name, parentElement), hosts: new Set() });
  const { graph, hosts } = kept.get(data.name);
  hosts.add(parentElement);
  if (graph.root.parentNode !== parentElement) parentElement.append(graph.root);

  graph.madeBy = data.madeBy;
  graph.onClick = data.clickable ? (point) => setTriggerValue("click", { point }) : null;
  const style = getComputedStyle(parentElement);
  const colour = (name) => style.getPropertyValue(`--st-${name}-color`);
  graph.show(data.view, { ink: colour("text"), paper: colour("background") });

  // When a component moves on the page, its old and new hosts overlap for a moment.
  return () => {
    hosts.delete(parentElement);
    [...hosts].at(-1)?.append(graph.root);
  };
}
