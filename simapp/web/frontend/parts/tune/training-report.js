// How a training run is going, and what came of it.
import { chart, dot, line } from "../ui/chart.js";
import { h, table } from "../ui/dom.js";
import { smallPicture } from "../pictures/tile.js";
import { counted } from "../wording.js";

export const METRICS = { map: "mAP", "recall@1": "Recall@1", "recall@10": "Recall@10", "precision@10": "Precision@10" };

function curveOf(title, points, pick) {
  const values = points.map(pick);
  const padding = Math.max(0.01, (Math.max(...values) - Math.min(...values)) / 4);
  const range = [Math.max(0, Math.min(...values) - padding), Math.max(...values) + padding, (value) => value.toFixed(2)];
  return chart(title, [0, points[0].most_steps, String], range, (x, y) => [
    line(points.map((point) => [x(point.step), y(pick(point))])),
    dot(x(points.at(-1).step), y(values.at(-1))),
  ]);
}

export function curves(points) {
  const stepped = points.filter((point) => point.loss != null);
  return h(
    ".two",
    {},
    points.length > 0 && curveOf("mAP on unseen items, by step", points, (point) => point.map),
    stepped.length > 0 && curveOf("Loss, by step", stepped, (point) => point.loss),
  );
}

function example({ query, before, after }) {
  const result = (picture) => h(picture.right ? "span.result.right" : "span.result", { title: `${picture.right ? "Right" : "Wrong"}: ${picture.name}` }, smallPicture(picture));
  return [smallPicture(query), ...[before, after].map((results) => h(".row", {}, results.map(result)))];
}

export function report(training) {
  const verdict = training.version ? `Version ${training.version} is better, and now in use.` : "It ended no better than the current encoder, which stays. More verdicts, on more items, help most.";
  const notes = [training.collapsed && "The vectors began to collapse, so it stopped early.", training.skipped.length && `${counted(training.skipped.length, "file")} skipped.`];
  const basis = ` Measured on items that it had not seen, out of ${counted(training.items, "item")} in ${counted(training.pictures, "picture")}. `;
  const row = (title, figures) => [title, ...Object.keys(METRICS).map((name) => figures[name].toFixed(3))];
  return [
    h("p.finding", {}, h("b", {}, verdict), basis, notes.filter(Boolean).join(" ")),
    table(["", ...Object.values(METRICS)], [row("Before", training.before), row("After", training.after)]),
    table(["Query", "Nearest before", "Nearest after"], training.examples.map(example)),
  ];
}
