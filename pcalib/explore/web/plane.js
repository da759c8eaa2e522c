const { points, S, labels, best } = data;
const reach = 1.05 * reachOf(points);
const inner = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const plus = (a, c, b) => a.map((value, i) => value + c * b[i]);
const spread = (w) => inner(w, S.map((row) => inner(row, w)));
const CENTER = [0, 0, 0];

// Two directions in the plane, and the one across it.
function frameOf(tilt, swing) {
  const [c, s] = unit(tilt), [x, y] = unit(swing);
  return [[c * x, c * y, -s], [-y, x, 0], [s * x, s * y, c]];
}

figure({
  hint: "Drag sideways to walk around the cloud. The sliders move the plane.",
  sliders: {
    tilt: ["tilt", 0, 90, 1, 0],
    swing: ["swing", 0, 360, 1, Math.round(best[1])],
    view: ["view", 0, 360, 1, 30],
  },
  presets: { "Best plane": { tilt: best[0], swing: best[1] } },
  reach: () => 0.85 * reach,
  drag: (_, across) => ({ view: 360 * across }),
  draw({ tilt, swing, view }, pen) {
    const [c, s] = unit(view), [level, rise] = unit(22);
    const seen = ([x, y, z]) => [c * x - s * y, level * z + rise * (s * x + c * y)];
    const [first, second, normal] = frameOf(tilt, swing);
    const corner = (a, b) => seen(plus(plus(CENTER, 0.7 * a * reach, first), 0.7 * b * reach, second));
    const sheet = pen.path([corner(1, 1), corner(1, -1), corner(-1, -1), corner(-1, 1), corner(1, 1)], "direction");
    Object.assign(sheet.style, { fill: "var(--direction)", fillOpacity: 0.12 });
    labels.forEach((name, j) => pen.arrow(seen(CENTER.with(j, 0.75 * reach)), "guide", name, 0.7));
    for (const point of points) {
      const foot = plus(point, -inner(point, normal), normal);
      pen.path([seen(point), seen(foot)], "residual", 1.3);
      pen.dot(seen(foot), "direction", 2);
    }
    points.forEach((point) => pen.dot(seen(point), "data", 3.5));
    const kept = spread(first) + spread(second), error = spread(normal);
    return {
      view: [degrees(view)],
      tilt: [degrees(tilt)],
      swing: [degrees(swing)],
      "variance kept": [shown(kept), "direction"],
      error: [shown(error), "residual"],
    };
  },
});
