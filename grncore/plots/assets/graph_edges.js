// The edges that Python sends, and how they differ from those before.

import { edgeId, stands } from "./graph_parts.js";

export function unpackEdges({ genes, edges: columns }) {
  return columns.regulator.map((row, index) => {
    const [regulator, target] = [genes[row], genes[columns.target[index]]];
    return {
      id: edgeId(regulator, target),
      regulator,
      target,
      sign: columns.sign[index],
      kind: columns.kind[index],
      strength: columns.strength[index] / 100,
    };
  });
}

// Marks the gained edges, appends the lost ones, and counts how many there are of each.
export function markChanges(edges, earlier) {
  const before = new Map(earlier.filter(stands).map((edge) => [edge.id, edge]));
  const standing = edges.filter(stands);
  for (const edge of standing) edge.gained = !before.delete(edge.id);
  const [gained, lost] = [standing.filter((edge) => edge.gained).length, before.size];
  for (const edge of edges) edge.lost = before.delete(edge.id); // a removed edge is drawn as such
  for (const edge of before.values())
    edges.push({ ...edge, kind: "lost", gained: false, lost: true });
  const order = (all) => all.filter(stands).map((edge) => edge.id);
  return { gained, lost, reordered: String(order(edges)) !== String(order(earlier)) };
}
