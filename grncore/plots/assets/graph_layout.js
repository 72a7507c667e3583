// Where genes go. A place is {x, y}; a size is {width, height}.

const GAP = 7;
const CROWDING = 0.22; // the share of the canvas that the genes' boxes may fill

// Stretch a force layout over the canvas, then push apart the boxes that overlap.
export function fillCanvas(places, sizes, canvas) {
  const boxes = [...places].map(([gene, place]) => ({ place, ...sizes.get(gene) }));
  const filled = boxes.reduce((sum, box) => sum + box.width * box.height, 0);
  const growth = Math.max(
    Math.sqrt(filled / CROWDING / (canvas.width * canvas.height)),
    boxes.length > 20 ? 1 : 0.7,
  );
  const points = [...places.values()];
  for (const axis of ["x", "y"]) {
    points.sort((a, b) => a[axis] - b[axis]);
    const [low, high] = [points[0][axis], points.at(-1)[axis]];
    // Half by position and half by rank, so that a few outliers do not squeeze the rest.
    points.forEach((point, rank) => {
      point[axis] =
        (point[axis] - low) / (high - low || 1) + rank / Math.max(1, points.length - 1) - 1;
    });
  }
  for (const point of points) {
    // The layout is round and the canvas is not: reach into the corners.
    const outward =
      (Math.hypot(point.x, point.y) / (Math.max(Math.abs(point.x), Math.abs(point.y)) || 1)) ** 0.7;
    point.x *= (outward * (growth * canvas.width - 70)) / 2;
    point.y *= (outward * (growth * canvas.height - 50)) / 2;
  }
  for (let round = 0; round < 60 && separate(boxes); round++);
}

function separate(boxes) {
  let moved = false;
  boxes.forEach((a, index) => {
    for (const b of boxes.slice(index + 1)) {
      const [dx, dy] = [b.place.x - a.place.x, b.place.y - a.place.y];
      const across = (a.width + b.width) / 2 + 2 * GAP - Math.abs(dx);
      const down = (a.height + b.height) / 2 + 2 * GAP - Math.abs(dy);
      if (across < 1 || down < 1) continue;
      const [axis, push] =
        across < down ? ["x", across * (Math.sign(dx) || 1)] : ["y", down * (Math.sign(dy) || 1)];
      a.place[axis] -= push / 2;
      b.place[axis] += push / 2;
      moved = true;
    }
  });
  return moved;
}

// The nearest free spot to a newcomer's neighbours, so that no other gene has to move.
export function freePlace(gene, neighbours, places, sizes) {
  const anchors = neighbours.filter((other) => places.has(other)).map((other) => places.get(other));
  const centre = (axis) => anchors.reduce((sum, place) => sum + place[axis] / anchors.length, 0);
  const [x, y] = [centre("x"), centre("y")];
  const own = sizes.get(gene);
  const taken = [...places].filter(([other]) => sizes.has(other));
  for (let turn = 0; ; turn++) {
    const radius = 75 + 7 * Math.sqrt(turn);
    const spot = { x: x + radius * Math.cos(2.4 * turn), y: y + radius * Math.sin(2.4 * turn) };
    const clear = ([other, place]) =>
      Math.abs(place.x - spot.x) > (own.width + sizes.get(other).width) / 2 + GAP ||
      Math.abs(place.y - spot.y) > (own.height + sizes.get(other).height) / 2 + GAP;
    // Nearby, its edge should not run through another gene either.
    const middle = { x: (x + spot.x) / 2, y: (y + spot.y) / 2 };
    const crossed = ([other, place]) =>
      !neighbours.includes(other) && Math.hypot(place.x - middle.x, place.y - middle.y) < 32;
    if (taken.every(clear) && (turn > 150 || !taken.some(crossed))) return spot;
  }
}
