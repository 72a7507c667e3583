// Which edges of a network are drawn. Edges come best first.

const MOST_GENES = 130;
const MOST_EDGES = 650;
const LEADING_REGULATORS = 9;
const EDGES_A_REGULATOR = 12;

export const edgeId = (regulator, target) => JSON.stringify([regulator, target]);
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const stands = (edge) => edge.kind !== "removed" && edge.kind !== "lost";

function groupBy(edges, field) {
  const groups = new Map();
  for (const edge of edges) {
    if (!groups.has(edge[field])) groups.set(edge[field], []);
    groups.get(edge[field]).push(edge);
  }
  return groups;
}

// The best of each kind, in proportion: prior edges would otherwise crowd out the new ones.
function bestOf(edges, room) {
  if (edges.length <= room) return edges;
  return [...groupBy(edges, "kind").values()].flatMap((ofKind) =>
    ofKind.slice(0, Math.round((room * ofKind.length) / edges.length)),
  );
}

// The regulators with the most edges. The earlier choice stays while it is nearly as good.
function leadingRegulators(regulons, earlier) {
  const size = (gene) => regulons.get(gene)?.length ?? 0;
  const total = (genes) => genes.reduce((sum, gene) => sum + size(gene), 0);
  const largest = [...regulons.keys()]
    .sort((a, b) => size(b) - size(a))
    .slice(0, LEADING_REGULATORS);
  return 2 * total(earlier) > total(largest) ? earlier : largest;
}

function aroundGene(edges, { gene, mode }) {
  const own = edges.filter(
    (e) => e.regulator === gene || (mode !== "regulon" && e.target === gene),
  );
  const incoming = own.filter((edge) => edge.target === gene).slice(0, 40);
  const drawn = [
    ...incoming,
    ...bestOf(
      own.filter((edge) => edge.target !== gene),
      110,
    ),
  ];
  const near = new Set(drawn.flatMap((edge) => [edge.regulator, edge.target]));
  near.delete(gene);
  const between =
    mode === "regulon" ? [] : edges.filter((e) => near.has(e.regulator) && near.has(e.target));
  return { drawn: [...drawn, ...bestOf(between, 20)], about: `The ${mode} of ${gene}` };
}

const fitsWhole = (edges) =>
  edges.length <= MOST_EDGES &&
  new Set(edges.flatMap((edge) => [edge.regulator, edge.target])).size <= MOST_GENES;

export function choosePart(edges, focus, earlierLeaders) {
  if (focus) return aroundGene(edges, focus);
  const standing = edges.filter(stands);
  if (fitsWhole(standing)) {
    const gone = bestOf(
      edges.filter((edge) => !stands(edge)),
      MOST_GENES,
    );
    return { drawn: [...standing, ...gone], about: "" };
  }
  const picked = edges.filter((edge) => edge.picked);
  if (picked.length)
    return { drawn: picked.slice(0, MOST_GENES), about: "The picked edges", name: "picked" };
  const regulons = groupBy(edges, "regulator");
  const leaders = leadingRegulators(groupBy(standing, "regulator"), earlierLeaders);
  const drawn = leaders.flatMap((gene) => {
    const regulon = regulons.get(gene) ?? [];
    const gone = bestOf(
      regulon.filter((edge) => !stands(edge)),
      2,
    );
    return [...bestOf(regulon.filter(stands), EDGES_A_REGULATOR), ...gone];
  });
  const about = `The best edges of the ${counted(leaders.length, "largest regulon")}`;
  return { drawn, about, leaders, name: JSON.stringify(leaders) };
}
