// The card that calibrates a level's threshold on the verdicts, for the precision that the user wants.

/** @import { Calibration, Level } from "../../types.js" */

import { get, latestOnly, post, remove } from "../api.js";
import { chart, countAxis, dot, line } from "../ui/chart.js";
import { button, section } from "../ui/controls.js";
import { notify } from "../ui/dialogs.js";
import { fill, h, svg } from "../ui/dom.js";
import { formatPercent, pluralise } from "../wording.js";

const PERCENT_AXIS = { min: 0, max: 1, format: formatPercent };

/** @param {number} score */
function formatScore(score) {
  return score.toFixed(2);
}

/** @param {number[]} interval */
function formatInterval([low, high]) {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

/**
 * Draw histograms of the scores of confirmed and rejected pairs, with a line at the proposed threshold.
 * @param {Calibration} calibration
 */
function scoreHistograms({ histogram: { edges, yes, no }, estimate }) {
  const title = ["Scores of ", h("b.yes", {}, "confirmed"), " and ", h("b.no", {}, "rejected"), " pairs"];
  const xAxis = { min: edges[0], max: edges[edges.length - 1], format: formatScore };
  const yAxis = countAxis([...yes, ...no], String);
  return chart(title, xAxis, yAxis, (x, y) => {
    /**
     * @param {number[]} counts
     * @param {string} className
     */
    function bars(counts, className) {
      return counts.map((count, bin) => {
        const width = x(edges[bin + 1]) - x(edges[bin]) - 1;
        return svg("rect", { class: className, x: x(edges[bin]), y: y(count), width, height: y(0) - y(count) });
      });
    }
    const thresholdLine = estimate && line([0, yAxis.max].map((count) => [x(estimate.threshold), y(count)]));
    return [bars(no, "no"), bars(yes, "yes"), thresholdLine];
  });
}

/** @param {Calibration} calibration */
function precisionRecallCurve({ curve, estimate }) {
  return chart("Precision (up) against recall (across)", PERCENT_AXIS, PERCENT_AXIS, (x, y) => [
    line(curve.map((point) => [x(point.recall), y(point.precision)])),
    estimate && dot(x(estimate.recall), y(estimate.precision)),
  ]);
}

/**
 * Say what the proposed threshold would give, or else why none can be proposed.
 * @param {Calibration} calibration
 */
function estimateText({ estimate, problem, yes, no }) {
  if (!estimate) return problem;
  return [
    h("b", {}, `At ${formatScore(estimate.threshold)}`),
    `, ${formatPercent(estimate.precision)} of results are right (${formatInterval(estimate.precision_interval)}), `,
    `and ${formatPercent(estimate.recall)} of the matches are found (${formatInterval(estimate.recall_interval)}). `,
    `From ${pluralise(yes + no, "label")}, with 95% intervals.`,
  ];
}

/**
 * Create the Threshold card. Its `load` method measures the current level again.
 * @param {() => Level} currentLevel
 */
export function calibrationCard(currentLevel) {
  const slider = h("input", { type: "range", min: 0.5, max: 1, step: 0.01, "aria-label": "Precision wanted" });
  const sliderValue = h("output");
  const control = h("label.threshold", { hidden: true }, "Precision wanted", slider, sliderValue);
  const inUse = h("span");
  const actions = h(".row");
  const body = h("div", {}, h("p.help", {}, "Scoring the verdicts…"));
  const load = latestOnly(measure, show, notify);

  /** @param {number} [precision] Without it, the server chooses. */
  function measure(precision) {
    return get("/api/calibration/{level}", { path: { level: currentLevel() }, query: { precision } });
  }

  /** @param {number} precision */
  async function useThreshold(precision) {
    show(await post("/api/calibration/{level}", { path: { level: currentLevel() }, body: { precision } }));
  }

  async function resetThreshold() {
    await remove("/api/calibration/{level}", { path: { level: currentLevel() } });
    await load();
  }

  /** @param {Calibration} calibration */
  function show(calibration) {
    const { precision, threshold, calibrated, estimate, shift } = calibration;
    const hasCurve = calibration.curve.length > 0;
    slider.value = String(precision);
    sliderValue.value = formatPercent(precision);
    control.hidden = !hasCurve;
    inUse.textContent = `${formatScore(threshold)}, ${calibrated ? "calibrated" : "the default"}`;
    fill(
      actions,
      calibrated && button("Back to the default", resetThreshold, "quiet"),
      estimate && button("Use this threshold", () => useThreshold(precision), "primary"),
    );
    fill(
      body,
      shift && h("p.card.notice", {}, shift),
      h("p.finding", {}, estimateText(calibration)),
      hasCurve && h(".two", {}, scoreHistograms(calibration), precisionRecallCurve(calibration)),
    );
  }

  slider.addEventListener("input", () => {
    sliderValue.value = formatPercent(Number(slider.value));
  });
  slider.addEventListener("change", () => load(Number(slider.value)));
  return Object.assign(section("Threshold", inUse, actions, control, body), { load });
}
