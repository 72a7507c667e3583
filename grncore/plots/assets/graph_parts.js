// Which edges of a network are drawn. Edges come best first.

const MOST_GENES = 130;
const MOST_EDGES = 650;
const READABLE_EDGES = 60;
const LEADING_REGULATORS = 6;
const EDGES_A_REGULATOR = 6;
const REGULATORS_A_TARGET = 2;
const CHANGES_DRAWN = 12;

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
function leadingRegulators(regulons, earlier, count) {
  const size = (gene) => regulons.get(gene)?.length ?? 0;
  const total = (genes) => genes.reduce((sum, gene) => sum + size(gene), 0);
  const largest = [...regulons.keys()]
    .sort((a, b) => size(b) - size(a))
    .slice(0, count);
  return 2 * total(earlier) > total(largest) ? earlier : largest;
}

// Some of the edges that the last change brought in, and some that it took out.
const bestChanges = (edges) =>
  [edges.filter((edge) => edge.gained), edges.filter((edge) => edge.lost)].flatMap((some) =>
    some.slice(0, CHANGES_DRAWN / 2),
  );

function aroundGene(edges, { gene, mode }, whole, nameOf) {
  const own = edges.filter(
    (e) => e.regulator === gene || (mode !== "regulon" && e.target === gene),
  );
  const incoming = own.filter((edge) => edge.target === gene).slice(0, whole ? 40 : 8);
  const outgoing = own.filter((edge) => edge.target !== gene);
  const changes = whole ? [] : bestChanges(own);
  const drawn = [...new Set([...incoming, ...bestOf(outgoing, whole ? 110 : 30), ...changes])];
  const near = new Set(drawn.flatMap((edge) => [edge.regulator, edge.target]));
  near.delete(gene);
  const between =
    mode === "regulon" ? [] : edges.filter((e) => near.has(e.regulator) && near.has(e.target));
  return { drawn: [...drawn, ...bestOf(between, whole ? 20 : 6)], about: `The ${mode} of ${nameOf(gene)}` };
}

const fitsWhole = (edges) =>
  edges.length <= MOST_EDGES &&
  new Set(edges.flatMap((edge) => [edge.regulator, edge.target])).size <= MOST_GENES;

// A few edges of each regulator. Those drawn before stay, so that only a real change is seen.
function sampleOf(regulons, leaders, earlier) {
  const drawnTo = new Map();
  return leaders.flatMap((gene) => {
    const regulon = regulons.get(gene) ?? [];
    const [again, others] = [true, false].map((was) =>
      regulon.filter((edge) => earlier.has(edge.id) === was),
    );
    const free = others.filter((edge) => (drawnTo.get(edge.target) ?? 0) < REGULATORS_A_TARGET);
    // A gap is filled by a gained edge, and by another only when few are left.
    const isSparse = 2 * again.length < EDGES_A_REGULATOR;
    const fillers = isSparse ? free : free.filter((edge) => edge.gained);
    const edges = [...again, ...bestOf(fillers, Math.max(0, EDGES_A_REGULATOR - again.length))];
    for (const { target } of edges) drawnTo.set(target, (drawnTo.get(target) ?? 0) + 1);
    return edges;
  });
}

// `earlier` is the part that was chosen last. With `whole`, as much is drawn as can be.
export function choosePart(edges, { focus, whole, earlier, nameOf }) {
  if (focus) return aroundGene(edges, focus, whole, nameOf);
  const [standing, gone] = [edges.filter(stands), edges.filter((edge) => !stands(edge))];
  if (standing.length <= READABLE_EDGES || (whole && fitsWhole(standing)))
    return { drawn: [...standing, ...bestOf(gone, MOST_GENES)], about: "" };
  const picked = edges.filter((edge) => edge.picked);
  if (picked.length) {
    const drawn = picked.slice(0, whole ? MOST_GENES : READABLE_EDGES);
    return { drawn, about: "The picked edges", name: "picked" };
  }
  const regulons = groupBy(standing, "regulator");
  if (whole) {
    const leaders = leadingRegulators(regulons, [], 2 * LEADING_REGULATORS);
    const drawn = leaders.flatMap((gene) => bestOf(regulons.get(gene), 2 * EDGES_A_REGULATOR));
    return { drawn, about: `The ${counted(leaders.length, "largest regulon")}`, name: "more" };
  }
  const leaders = leadingRegulators(regulons, earlier?.leaders ?? [], LEADING_REGULATORS);
  const sample = sampleOf(regulons, leaders, earlier?.sample ?? new Set());
  // Changes to what was in sight come first, then the leaders' that cross no other edges.
  const genes = new Set(sample.flatMap((edge) => [edge.regulator, edge.target]));
  const nearness = (edge) => {
    if (earlier?.sample.has(edge.id)) return 0;
    if (!leaders.includes(edge.regulator)) return 3;
    return genes.has(edge.target) ? 2 : 1;
  };
  const changed = edges.filter((edge) => edge.gained || edge.lost);
  const changes = bestChanges(changed.sort((a, b) => nearness(a) - nearness(b)));
  const removed = gone.filter((edge) => !edge.lost && leaders.includes(edge.regulator));
  return {
    drawn: [...new Set([...sample, ...changes, ...removed.slice(0, changes.length ? 0 : 4)])],
    about: `The ${counted(leaders.length, "largest regulon")}`,
    name: JSON.stringify(leaders),
    leaders,
    sample: new Set(sample.map((edge) => edge.id)),
  };
}
