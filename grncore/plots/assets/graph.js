// The interactive network. It is updated in place: genes keep their places and the view its zoom.

import { markChanges, unpackEdges } from "./graph_edges.js";
import { fillCanvas, freePlace } from "./graph_layout.js";
import { captionOf, changesOf, legendOf } from "./graph_legend.js";
import { choosePart, edgeId, stands } from "./graph_parts.js";
import { OPTIONS, edgeStyle, nodeId, nodeStyle } from "./graph_style.js";
import { saveSvg } from "./graph_svg.js";

const FRAME = `
  <div class="grn-tools">
    <input type="search" placeholder="Find a gene" aria-label="Find a gene" autocomplete="off"><datalist></datalist>
    <select class="grn-button" aria-label="What to show of the gene" hidden>
      <option value="neighbourhood">Neighbourhood</option><option value="regulon">Regulon</option>
    </select>
    <button class="grn-button" name="all" title="Back to the overview" hidden>Back</button>
    <span class="grn-changes" aria-live="polite"></span>
    <button class="grn-button" name="more" title="Draw as many edges as will fit" aria-pressed="false">More</button>
    <button class="grn-button" name="fit" title="Bring the whole drawing into view">Fit</button>
    <button class="grn-button" name="tidy" title="Lay the genes out afresh">Tidy</button>
    <button class="grn-button" name="svg" title="Save this drawing as SVG">SVG</button>
  </div>
  <div class="grn-canvas" role="img" aria-label="Gene regulatory network"></div>
  <div class="grn-legend"></div>
  <div class="grn-caption" aria-live="polite"></div>`;

// Update a DataSet to these items, touching only those that differ.
function reconcile(dataSet, items) {
  const wanted = new Set(items.map((item) => item.id));
  dataSet.remove(dataSet.getIds().filter((id) => !wanted.has(id)));
  const stamped = items.map((item) => ({
    ...item,
    stamp: JSON.stringify({ ...item, x: 0, y: 0 }),
  }));
  const changed = stamped.filter((item) => dataSet.get(item.id)?.stamp !== item.stamp);
  if (changed.length) dataSet.update(changed);
}

export class Graph {
  constructor(name, parent) {
    this.root = Object.assign(document.createElement("div"), {
      className: "grn-graph",
      innerHTML: FRAME,
      graph: this,
    });
    parent.append(this.root);
    this.find = (selector) => this.root.querySelector(selector);
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(
      this.find(".grn-canvas"),
      { nodes: this.nodes, edges: this.edges },
      OPTIONS,
    );
    this.hidden = new Set();
    this.draws = 0;
    this.listen(name);
  }

  listen(name) {
    const [search, list, mode] = ["input", "datalist", "select"].map(this.find);
    search.setAttribute("list", (list.id = `genes-of-${name}`));
    search.oninput = () => {
      const found = this.matches(search.value);
      list.replaceChildren(...found.slice(0, 20).map((gene) => new Option(this.nameOf(gene))));
      if (!search.value || (found.length === 1 && this.nameOf(found[0]) === search.value))
        this.focusOn(search.value && found[0]);
    };
    search.onchange = search.onsearch = () =>
      this.focusOn(search.value && (this.matches(search.value)[0] ?? search.value));
    mode.onchange = () => this.focusOn(this.focus.gene);
    this.find("[name=all]").onclick = () => this.focusOn("");
    this.find("[name=fit]").onclick = () => this.fit();
    this.find("[name=more]").onclick = () => {
      this.whole = !this.whole;
      this.draw();
    };
    this.find("[name=tidy]").onclick = () => {
      this.overview = null;
      this.draw({ afresh: true });
    };
    this.find("[name=svg]").onclick = () => {
      const { nodes, edges } = this.styled({ ink: "#222", paper: "white" });
      const kinds = [...new Set(this.part.drawn.map((edge) => edge.kind))].map(
        (kind) => this.view.kinds[kind],
      );
      saveSvg(name, nodes, edges, this.network.getPositions(), kinds, this.madeBy);
    };
    this.network.on("click", ({ nodes, edges }) => {
      if (nodes.length) this.onClick?.([this.nodes.get(nodes[0]).gene]);
      else if (edges.length) this.onClick?.(JSON.parse(edges[0]));
      else if (this.view.selected) this.onClick?.(null);
    });
    this.network.on(
      "doubleClick",
      ({ nodes }) => nodes.length && this.focusOn(this.nodes.get(nodes[0]).gene),
    );
    this.network.on("dragEnd", ({ nodes }) => {
      for (const id of nodes)
        this.layout.places.set(this.nodes.get(id).gene, this.network.getPosition(id));
    });
    // A resized canvas is filled again, unless the user has chosen what to look at.
    for (const gesture of ["zoom", "dragEnd"])
      this.network.on(gesture, () => (this.steered = true));
    this.network.on("resize", () => this.steered || requestAnimationFrame(() => this.fit()));
    this.network.on("afterDrawing", () => (this.root.dataset.drawn = this.draws));
    // The wheel scrolls the page until the network has been clicked; a pinch always zooms.
    this.root.addEventListener("pointerdown", () => (this.grabbed = true), true);
    this.root.addEventListener("pointerleave", () => (this.grabbed = false));
    this.root.addEventListener(
      "wheel",
      (event) => this.grabbed || event.ctrlKey || event.stopPropagation(),
      true,
    );
  }

  nameOf(gene) {
    return this.about.get(gene)?.name ?? gene;
  }

  // The genes whose id or shown name holds the text, closest first.
  matches(text) {
    const wanted = text.trim().toLowerCase();
    const distance = (name) => {
      const place = name.toLowerCase().indexOf(wanted);
      return name === text ? 0 : place < 0 ? Infinity : name.length + 100 * place;
    };
    const closeness = (gene) => Math.min(distance(gene), distance(this.nameOf(gene)));
    return this.view.genes
      .filter((gene) => closeness(gene) < Infinity)
      .sort((a, b) => closeness(a) - closeness(b));
  }

  focusOn(gene) {
    this.find("input").value = this.nameOf(gene);
    this.find("select").hidden = this.find("[name=all]").hidden = !gene;
    this.focus = gene ? { gene, mode: this.find("select").value } : null;
    this.draw();
  }

  // A new `scene` starts afresh. Within one, a new `version` marks the edges gained and lost.
  show(view, colours) {
    const earlier = this.view?.scene === view.scene ? this.view : null;
    [this.view, this.colours, this.about] = [view, colours, new Map(view.about)];
    if (earlier?.version !== view.version) {
      const edges = unpackEdges(view);
      this.changes = earlier ? markChanges(edges, this.all) : null;
      this.all = edges;
    }
    const picked = new Set(view.picked.map((pair) => edgeId(...pair)));
    for (const edge of this.all) edge.picked = picked.has(edge.id);
    if (!earlier) [this.layouts, this.overview, this.whole] = [new Map(), null, false];
    if (earlier?.focus === view.focus) this.draw();
    else this.focusOn(view.focus ?? "");
  }

  // A selected gene's edges, or a selected edge and the path that explains it.
  selection() {
    const { selected, path } = this.view;
    if (selected?.length === 1)
      return this.part.drawn.filter((edge) => [edge.regulator, edge.target].includes(selected[0]));
    const ids = new Set(selected ? [selected, ...path].map((pair) => edgeId(...pair)) : []);
    return this.all.filter((edge) => ids.has(edge.id));
  }

  styled(colours) {
    const selection = this.selection();
    const drawn = [...new Set([...this.part.drawn, ...selection])];
    const lit = new Set(
      [selection, drawn.filter((edge) => edge.picked), drawn].find((edges) => edges.length),
    );
    const regulators = new Set(this.all.map((edge) => edge.regulator));
    const ids = new Set(drawn.map((edge) => edge.id));
    const genesOf = (edges) => new Set([...edges].flatMap((edge) => [edge.regulator, edge.target]));
    const litGenes = genesOf(lit);
    return {
      nodes: [...genesOf(drawn)].map((gene) =>
        nodeStyle(gene, regulators.has(gene), !litGenes.has(gene), colours, this.about.get(gene)),
      ),
      edges: drawn.map((edge) =>
        edgeStyle(edge, this.view.kinds[edge.kind], {
          faded: !lit.has(edge),
          nameOf: (gene) => this.nameOf(gene),
          curved: ids.has(edgeId(edge.target, edge.regulator)),
        }),
      ),
    };
  }

  draw({ afresh = false } = {}) {
    this.part = choosePart(
      this.all.filter((edge) => !this.hidden.has(edge.kind)),
      {
        focus: this.focus,
        whole: this.whole,
        earlier: this.overview,
        nameOf: (gene) => this.nameOf(gene),
      },
    );
    if (this.part.sample && !this.hidden.size) this.overview = this.part;
    const { nodes, edges } = this.styled(this.colours);
    const sizes = new Map(nodes.map((node) => [node.gene, node.box]));
    const switched = this.switchLayout(JSON.stringify([this.focus, this.part.name, this.whole]));
    const { places } = this.layout;
    afresh ||= 3 * nodes.filter((node) => places.has(node.gene)).length < nodes.length;
    const grew = nodes.some((node) => !this.nodes.get(node.id));
    if (afresh) this.nodes.clear();
    else this.placeNewcomers(sizes, edges);
    reconcile(
      this.nodes,
      nodes.map((node) => ({ ...node, ...(afresh ? {} : places.get(node.gene)) })),
    );
    reconcile(this.edges, edges);
    this.draws += 1;
    if (afresh && nodes.length) this.arrange(sizes);
    else if (switched) this.network.moveTo(this.layout.camera ?? {});
    else if (grew && !this.steered) this.fit();
    const selected = this.view.selected?.length === 2 ? [edgeId(...this.view.selected)] : [];
    this.network.selectEdges(selected.filter((id) => this.edges.get(id)));
    this.explain();
  }

  // The overview and each gene's surroundings have their own places and zoom.
  switchLayout(name) {
    if (this.layouts.has(name) && this.layouts.get(name) === this.layout) return false;
    if (this.layout)
      this.layout.camera = {
        position: this.network.getViewPosition(),
        scale: this.network.getScale(),
      };
    if (!this.layouts.has(name)) this.layouts.set(name, { places: new Map() });
    this.layout = this.layouts.get(name);
    this.nodes.clear();
    return true;
  }

  placeNewcomers(sizes, edges) {
    const { places } = this.layout;
    const pairs = edges.map((edge) => JSON.parse(edge.id));
    for (const gene of sizes.keys()) {
      if (places.has(gene)) continue;
      const neighbours = pairs.filter((pair) => pair.includes(gene)).flat();
      places.set(gene, freePlace(gene, neighbours, places, sizes));
    }
  }

  arrange(sizes) {
    // Stepping the physics by hand settles the layout before anything is painted.
    this.network.setOptions({ physics: { ...OPTIONS.physics, enabled: true } });
    this.network.physics.updatePhysicsData();
    for (let tick = 0; tick < 200; tick++) this.network.physics.physicsTick();
    this.network.setOptions({ physics: { enabled: false } });
    const places = new Map(
      [...sizes.keys()].map((gene) => [gene, this.network.getPosition(nodeId(gene))]),
    );
    const canvas = this.find(".grn-canvas");
    fillCanvas(places, sizes, {
      width: canvas.clientWidth || 600,
      height: canvas.clientHeight || 400,
    });
    this.layout.places = places;
    this.nodes.update([...places].map(([gene, place]) => ({ id: nodeId(gene), ...place })));
    this.fit();
  }

  fit() {
    if (!this.root.isConnected) return;
    this.steered = false;
    this.network.setSize();
    const boxes = this.nodes.map((node) => ({ ...node.box, ...this.network.getPosition(node.id) }));
    if (!boxes.length) return;
    const canvas = this.find(".grn-canvas");
    const [across, down] = [
      ["x", "width", canvas.clientWidth],
      ["y", "height", canvas.clientHeight],
    ].map(([axis, side, room]) => {
      const low = Math.min(...boxes.map((box) => box[axis] - box[side] / 2));
      const high = Math.max(...boxes.map((box) => box[axis] + box[side] / 2));
      return { middle: (low + high) / 2, scale: (room - 16) / (high - low) };
    });
    const scale = Math.max(0.1, Math.min(across.scale, down.scale, 1.3));
    this.network.moveTo({ position: { x: across.middle, y: down.middle }, scale });
  }

  explain() {
    const toggle = (kind) => {
      if (!this.hidden.delete(kind)) this.hidden.add(kind);
      this.draw();
    };
    this.find(".grn-legend").replaceChildren(...legendOf(this, toggle));
    const isAll = this.part.drawn.filter(stands).length === this.view.total;
    this.find("[name=more]").hidden = isAll && !this.whole;
    this.find("[name=more]").ariaPressed = String(this.whole);
    this.find(".grn-changes").replaceChildren(...changesOf(this));
    this.find(".grn-caption").textContent = captionOf(this);
  }
}
