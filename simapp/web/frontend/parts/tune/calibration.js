import { get, latestOnly, post, remove } from "../api.js";
import { chart, dot, line } from "../ui/chart.js";
import { button, fill, h, section, svg } from "../ui/dom.js";
import { notify } from "../ui/navigation.js";
import { counted, percent } from "../wording.js";

const twoPlaces = (value) => value.toFixed(2);
const range = ([low, high]) => `${percent(low)} to ${percent(high)}`;

function distributions({ histogram: { edges, yes, no }, estimate }) {
  const title = ["Scores of ", h("b.yes", {}, "confirmed"), " and ", h("b.no", {}, "rejected"), " pairs"];
  const tallest = 2 * Math.ceil(Math.max(...yes, ...no) / 2);
  return chart(title, [edges[0], edges.at(-1), twoPlaces], [0, tallest, String], (x, y) => {
    const bars = (counts, kind) =>
      counts.map((count, n) => svg("rect", { class: kind, x: x(edges[n]), y: y(count), width: x(edges[n + 1]) - x(edges[n]) - 1, height: y(0) - y(count) }));
    const cut = estimate && line([[x(estimate.threshold), y(0)], [x(estimate.threshold), y(tallest)]]);
    return [bars(no, "no"), bars(yes, "yes"), cut];
  });
}

const precisionAndRecall = ({ curve, estimate }) =>
  chart("Precision (up) against recall (across)", [0, 1, percent], [0, 1, percent], (x, y) => [
    line(curve.map((point) => [x(point.recall), y(point.precision)])),
    estimate && dot(x(estimate.recall), y(estimate.precision)),
  ]);

export function calibrationCard(currentLevel) {
  const slider = h("input", { type: "range", min: 0.5, max: 1, step: 0.01, "aria-label": "Precision wanted" });
  const wanted = h("output");
  const inUse = h("span");
  const actions = h(".row");
  const body = h("div", {}, h("p.help", {}, "Scoring the verdicts…"));
  const control = h("label.threshold", { hidden: true }, "Precision wanted", slider, wanted);
  const path = () => `calibration/${currentLevel()}`;

  function show(found) {
    const { estimate } = found;
    slider.value = found.precision;
    wanted.value = percent(found.precision);
    control.hidden = !found.curve.length;
    inUse.textContent = `${twoPlaces(found.threshold)}, ${found.calibrated ? "calibrated" : "the default"}`;
    const apply = estimate && button("Use this threshold", () => post(path(), { precision: found.precision }).then(show), "primary");
    fill(actions, found.calibrated && button("Back to the default", () => remove(path()).then(() => load()), "quiet"), apply);
    const sentence = estimate && [
      h("b", {}, `At ${twoPlaces(estimate.threshold)}`),
      `, ${percent(estimate.precision)} of results are right (${range(estimate.precision_interval)}), and `,
      `${percent(estimate.recall)} of the matches are found (${range(estimate.recall_interval)}). `,
      `From ${counted(found.yes + found.no, "label")}, with 95% intervals.`,
    ];
    fill(
      body,
      found.shift && h("p.card.notice", {}, found.shift),
      h("p.finding", {}, sentence ?? found.problem),
      found.curve.length > 0 && h(".two", {}, distributions(found), precisionAndRecall(found)),
    );
  }

  const load = latestOnly((precision) => get(path(), { precision }), show, (error) => notify(error.message));
  slider.addEventListener("input", () => (wanted.value = percent(slider.value)));
  slider.addEventListener("change", () => load(slider.value));
  return Object.assign(section("Threshold", inUse, actions, control, body), { load });
}
