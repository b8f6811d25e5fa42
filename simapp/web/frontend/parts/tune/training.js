// The cards that train the instance encoder, choose among its versions, and measure a level.
// The server runs one of these jobs at a time, so the cards share one poll and one line of progress.

/** @import { Level, TuningState } from "../../types.js" */

import { get, latestOnly, post, remove } from "../api.js";
import { badge } from "../pictures/tile.js";
import { refreshStatus } from "../status.js";
import { button, section, table } from "../ui/controls.js";
import { notify } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { formatStep, formatTime, pluralise } from "../wording.js";
import { evaluationForm, TRAINING_SOURCES, trainingForm } from "./training-forms.js";
import { evaluationTable, learningCurves, trainingReport } from "./training-report.js";

const POLL_MS = 400;
const UNTUNED_VERSION = 0;

/**
 * List the encoder's versions, the newest first.
 * @param {TuningState} state
 * @param {(number: number) => unknown} useVersion
 */
function versionTable({ versions, active }, useVersion) {
  if (!versions.length) return null;

  /** @param {number} number */
  function useButton(number) {
    if (number === active) return badge("In use", "accent");
    return button(number < active ? "Roll back to this" : "Use this", () => useVersion(number), "quiet");
  }

  const rows = versions
    .toReversed()
    .map(({ number, time, source, items, backbone, before, after }) => [
      `${number}`,
      formatTime(time),
      `${TRAINING_SOURCES[source]}, ${pluralise(items, "item")}${backbone ? ", deep" : ""}`,
      `${before.map.toFixed(3)} → ${after.map.toFixed(3)}`,
      useButton(number),
    ]);
  rows.push([`${UNTUNED_VERSION}`, "", "Not tuned", "", useButton(UNTUNED_VERSION)]);
  return table(["Version", "Made", "Learnt from", "mAP", ""], rows);
}

/**
 * Create the Fine-tune and Measure cards, and give them with the function that loads their state.
 * @param {() => Level} currentLevel
 * @param {() => unknown} onJobEnded After a job, another encoder may be in use.
 */
export function trainingCards(currentLevel, onJobEnded) {
  const trainingOutput = h(".outcome");
  const evaluationOutput = h(".outcome");
  // Where the progress and the result of the latest job are shown.
  let output = trainingOutput;
  let isRunning = false;
  let timer = 0;

  const trainingSettings = trainingForm();
  const evaluationSettings = evaluationForm();
  const trainButton = button("Train", train, "primary");
  const measureButton = button("Measure", evaluate);
  const versions = h("div");
  const stepText = h("span.help.spacer", { role: "status" });
  const cancel = button("Cancel", () => remove("/api/tuning"));
  const progress = h(".row.finding", { hidden: true }, h("span.spinner"), stepText, cancel);
  const load = latestOnly(() => get("/api/tuning"), show, notify);

  async function train() {
    await post("/api/tuning/train", { body: trainingSettings.values() });
    await followJob(trainingOutput);
  }

  async function evaluate() {
    await post("/api/tuning/evaluate", { body: { ...evaluationSettings.values(), level: currentLevel() } });
    await followJob(evaluationOutput);
  }

  /** @param {number} number */
  async function useVersion(number) {
    await post("/api/tuning/versions/{number}", { path: { number } });
    await followJob(trainingOutput);
  }

  /** @param {HTMLDivElement} jobOutput */
  async function followJob(jobOutput) {
    isRunning = true;
    output = jobOutput;
    await load();
  }

  /** @param {TuningState} state */
  function show(state) {
    const { step, training, evaluation, problem } = state;
    clearTimeout(timer);
    if (step) timer = setTimeout(load, POLL_MS);
    if (isRunning && !step) refreshStatus().then(onJobEnded);
    isRunning = Boolean(step);

    progress.hidden = !step;
    fill(stepText, step && formatStep(step));
    if (evaluation) output = evaluationOutput;
    if (output.previousSibling !== progress) output.before(progress);
    fill(
      output,
      problem && h("p.warning", { role: "alert" }, problem),
      training && trainingReport(training),
      learningCurves(state.curve),
      evaluation && evaluationTable(evaluation),
    );
    trainingSettings.showDefaultLoss(state.default_loss);
    fill(versions, versionTable(state, useVersion));
    trainButton.disabled = isRunning;
    measureButton.disabled = isRunning;
  }

  const trainingHelp = "The new encoder is used only if it measures better.";
  const evaluationHelp = "Search quality on pictures whose items you know.";
  return {
    load,
    training: section("Fine-tune", trainingHelp, trainButton, trainingSettings.element, trainingOutput, versions),
    evaluation: section("Measure", evaluationHelp, measureButton, evaluationSettings.element, evaluationOutput),
  };
}
