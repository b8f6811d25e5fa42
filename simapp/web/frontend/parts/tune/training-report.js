// The charts and tables of fine-tuning: how a run is going, what came of it, and the result of an evaluation.

/** @import { CurvePoint, Evaluation, TrainingReport } from "../../types.js" */

import { smallPicture } from "../pictures/tile.js";
import { chart, dot, line } from "../ui/chart.js";
import { table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { joinPresent, pluralise } from "../wording.js";

const METRICS = { map: "mAP", "recall@1": "Recall@1", "recall@10": "Recall@10", "precision@10": "Precision@10" };
// The space above and below a curve, so that a flat one still has an axis.
const MIN_CURVE_PADDING = 0.01;

/** @param {Record<string, number>} metrics */
function metricCells(metrics) {
  return Object.keys(METRICS).map((name) => metrics[name].toFixed(3));
}

/**
 * @param {string} title
 * @param {{ step: number, value: number }[]} points
 * @param {number} lastStep
 */
function curveChart(title, points, lastStep) {
  if (!points.length) return null;
  const values = points.map((point) => point.value);
  const lowest = Math.min(...values);
  const highest = Math.max(...values);
  const padding = Math.max(MIN_CURVE_PADDING, (highest - lowest) / 4);
  const latest = points[points.length - 1];
  return chart(
    title,
    { min: 0, max: lastStep, format: String },
    { min: Math.max(0, lowest - padding), max: highest + padding, format: (value) => value.toFixed(2) },
    (x, y) => [line(points.map(({ step, value }) => [x(step), y(value)])), dot(x(latest.step), y(latest.value))],
  );
}

/**
 * Draw the validation mAP and the loss of a training run, step by step.
 * @param {CurvePoint[]} points
 */
export function learningCurves(points) {
  const lastStep = points.at(0)?.most_steps ?? 0;
  const maps = points.map(({ step, map }) => ({ step, value: map }));
  const losses = points.flatMap(({ step, loss }) => (loss == null ? [] : [{ step, value: loss }]));
  const mapChart = curveChart("mAP on unseen items, by step", maps, lastStep);
  return h(".two", {}, mapChart, curveChart("Loss, by step", losses, lastStep));
}

/**
 * Show the nearest pictures to a query, each framed as right or wrong.
 * @param {TrainingReport["examples"][number]["before"]} pictures
 */
function neighbourRow(pictures) {
  const framed = pictures.map((picture) => {
    const title = `${picture.right ? "Right" : "Wrong"}: ${picture.name}`;
    return h(picture.right ? "span.result.right" : "span.result", { title }, smallPicture(picture));
  });
  return h(".row", {}, framed);
}

/** @param {TrainingReport} report */
function conclusion({ version, items, pictures, collapsed, skipped }) {
  const outcome = version
    ? `Version ${version} is better, and now in use.`
    : "It ended no better than the current encoder, which stays. More verdicts, on more items, help most.";
  const amount = `${pluralise(items, "item")} in ${pluralise(pictures, "picture")}`;
  const notes = [
    collapsed && "The vectors began to collapse, so it stopped early.",
    skipped.length > 0 && `${pluralise(skipped.length, "file")} skipped.`,
  ];
  const basis = ` Measured on items that it had not seen, out of ${amount}. `;
  return h("p.finding", {}, h("b", {}, outcome), basis, joinPresent(notes, " "));
}

/**
 * Show what came of a training run: whether it helped, the metrics before and after, and some example queries.
 * @param {TrainingReport} report
 */
export function trainingReport(report) {
  const metrics = [
    ["Before", ...metricCells(report.before)],
    ["After", ...metricCells(report.after)],
  ];
  const examples = report.examples.map(({ query, before, after }) => [
    smallPicture(query),
    neighbourRow(before),
    neighbourRow(after),
  ]);
  return [
    conclusion(report),
    table(["", ...Object.values(METRICS)], metrics),
    table(["Query", "Nearest before", "Nearest after"], examples),
  ];
}

/**
 * Show the metrics of an evaluation.
 * @param {Evaluation} evaluation
 */
export function evaluationTable({ queries, metrics }) {
  return table(["Queries", ...Object.values(METRICS)], [[`${queries}`, ...metricCells(metrics)]]);
}
