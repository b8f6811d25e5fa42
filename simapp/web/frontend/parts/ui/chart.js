// Small charts with two axes.
import { h, svg } from "./dom.js";

const WIDTH = 400;
const HEIGHT = 190;
const MARGIN = { left: 40, right: 14, top: 8, bottom: 22 };

// `x` and `y` are each [lowest, highest, format]. `draw` gets the two scales and gives the marks.
export function chart(title, x, y, draw) {
  const scale = ([low, high], from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);
  const [across, up] = [scale(x, MARGIN.left, WIDTH - MARGIN.right), scale(y, HEIGHT - MARGIN.bottom, MARGIN.top)];
  const ticks = ([low, high]) => [low, (low + high) / 2, high];
  const grid = ticks(y).map((value) => [
    svg("line", { class: "grid-line", x1: across(x[0]), x2: across(x[1]), y1: up(value), y2: up(value) }),
    svg("text", { x: MARGIN.left - 6, y: up(value) + 4, "text-anchor": "end" }, y[2](value)),
  ]);
  const labels = ticks(x).map((value) => svg("text", { x: across(value), y: HEIGHT - 5, "text-anchor": "middle" }, x[2](value)));
  const picture = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" }, grid, labels, draw(across, up));
  return h("figure.chart", {}, h("p.help", {}, title), picture);
}

export const line = (points) => svg("polyline", { class: "line", points: points.map((point) => point.join(",")).join(" ") });

export const dot = (cx, cy) => svg("circle", { class: "dot", cx, cy, r: 4 });
