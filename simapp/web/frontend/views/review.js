// The Review view: label pairs from a queue, settle disagreements, and change earlier verdicts.

/** @import { Level, ReviewPair, TeamOverview } from "../types.js" */

import { get, latestOnly } from "../parts/api.js";
import { openCompare } from "../parts/pictures/compare.js";
import { fetchDisputes, fetchQuestions, pairQuestion, preloadPairs } from "../parts/review/pairs.js";
import { ReviewQueue } from "../parts/review/queue.js";
import { auditList, historyList } from "../parts/review/verdict-list.js";
import { allSaved, labelerName, onUnsavedCount, setLabelerName } from "../parts/review/verdicts.js";
import { currentStatus, emptyLibraryState, onScanStep } from "../parts/status.js";
import { button, emptyState, loadingState, segmentedControl } from "../parts/ui/controls.js";
import { notify } from "../parts/ui/dialogs.js";
import { fill, h } from "../parts/ui/dom.js";
import { onKeys } from "../parts/ui/keyboard.js";
import { levelHelp, levelPicker } from "../parts/ui/level-picker.js";
import { whenShown } from "../parts/ui/navigation.js";
import { pluralise } from "../parts/wording.js";

const PAIRS_PRELOADED = 3;
const MODES = { queue: "Queue", disputes: "Disagreements", history: "History", audit: "Audit" };
/** @type {Partial<typeof MODES>} */
const LABELER_MODES = { queue: MODES.queue, history: MODES.history };

/**
 * Sum up the verdicts of this sitting, and those of the whole team.
 * @param {ReviewQueue} queue
 * @param {number} unsaved
 * @param {TeamOverview | null} team
 */
function progressText({ judged, verdictsPerMinute }, unsaved, team) {
  const parts = [];
  if (judged.length) {
    parts.push(pluralise(judged.length, "verdict"), unsaved ? `saving ${unsaved}` : "all saved");
    if (verdictsPerMinute) parts.push(`${verdictsPerMinute} a minute`);
  }
  if (team) {
    parts.push(`${pluralise(team.yes + team.no, "pair")} decided in all`);
    if (team.imported_waiting > 0) parts.push(`${pluralise(team.imported_waiting, "imported pair")} to go`);
    if (team.disputed > 0) parts.push(`${team.disputed} disputed`);
  }
  return parts.join(" · ");
}

/** @param {() => unknown} onRenamed */
function labelerNameField(onRenamed) {
  const field = h("input.name", {
    type: "text",
    value: labelerName(),
    placeholder: "Your name",
    "aria-label": "Your name",
    maxlength: currentStatus().limits.labeler_name_characters,
  });
  field.addEventListener("change", () => {
    setLabelerName(field.value);
    field.blur();
    onRenamed();
  });
  return field;
}

/**
 * Fill the Review tab.
 * @param {HTMLElement} root
 */
export function mount(root) {
  const { is_labeler: isLabeler, ready } = currentStatus();
  /** @type {Level} */
  let level = isLabeler && ready.instance ? "instance" : "pixel";
  /** @type {keyof typeof MODES} */
  let mode = "queue";
  /** @type {ReviewQueue} */
  let queue;
  /** @type {TeamOverview | null} */
  let team = null;
  let unsaved = 0;

  const stage = h(".review-stage");
  const list = h(".review-list");
  const progress = h("span.help", { role: "status" });
  const guideline = h("p.help");
  const loadTeam = latestOnly(() => get("/api/labels/{level}", { path: { level } }), showTeam, notify);
  const loadList = latestOnly(fetchList, (content) => fill(list, content), notify);
  const actions = {
    yes: () => queue.answer("yes"),
    no: () => queue.answer("no"),
    unsure: () => queue.answer("unsure"),
    skip: () => queue.answer(null),
    takeBack: () => queue.back(),
    compare: comparePair,
  };

  function isListMode() {
    return mode === "history" || mode === "audit";
  }

  async function fetchList() {
    await allSaved();
    if (mode === "history") return historyList(level);
    return mode === "audit" ? auditList(level) : null;
  }

  /**
   * @param {ReviewPair[]} waiting
   * @param {ReviewPair[]} done
   */
  function fetchPairs(waiting, done) {
    loadTeam();
    return mode === "disputes" ? fetchDisputes(level, [...waiting, ...done]) : fetchQuestions(level, waiting, done);
  }

  function comparePair() {
    const pair = queue.waiting.at(0);
    if (pair) openCompare(pair.a, pair.b);
  }

  function showProgress() {
    progress.textContent = progressText(queue, unsaved, team);
  }

  /** @param {TeamOverview} overview */
  function showTeam(overview) {
    team = overview;
    guideline.textContent = team.guideline;
    showProgress();
  }

  function drawQueue() {
    showProgress();
    const pair = queue.waiting.at(0);
    if (!pair) {
      stage.dataset.pair = "";
      fill(stage, !queue.isLoading && (emptyLibraryState() ?? finishedState()));
    } else if (stage.dataset.pair !== String(pair.key)) {
      stage.dataset.pair = String(pair.key);
      fill(stage, pairQuestion(pair, level, guideline, actions));
      preloadPairs(queue.waiting.slice(0, 1 + PAIRS_PRELOADED));
    }
  }

  function finishedState() {
    const skipped = queue.done.length - queue.judged.length;
    const buttons = [
      skipped > 0 && button(`Show the ${skipped} skipped again`, restart),
      queue.done.length > 0 && button("Take back", actions.takeBack, "quiet", "Z"),
    ];
    if (mode === "disputes") {
      return emptyState("yes", "No disagreements", "Pairs that two labelers answer differently wait here.", buttons);
    }
    if (!currentStatus().ready[level]) return emptyState("picture", "This level is not ready", levelHelp(level));
    return emptyState("yes", "Nothing left to review", "New pairs appear here when you add pictures.", buttons);
  }

  /** Start afresh, with a new queue, for the current level, mode and labeler. */
  function restart() {
    const newQueue = new ReviewQueue(level, fetchPairs, () => {
      if (queue === newQueue) drawQueue();
    });
    queue = newQueue;
    stage.hidden = isListMode();
    fill(list, isListMode() && loadingState());
    loadList();
    if (isListMode()) loadTeam();
    else queue.refill();
    drawQueue();
  }

  /** Catch up with what happened elsewhere, without replacing the pair on screen. */
  function refresh() {
    if (isListMode()) loadList();
    else if (queue.waiting.length) loadTeam();
    else queue.refill();
  }

  const levels = levelPicker(level, (chosen) => {
    level = chosen;
    restart();
  });
  const modes = segmentedControl("What to review", isLabeler ? LABELER_MODES : MODES, mode, (chosen) => {
    mode = chosen;
    restart();
  });
  root.classList.add("view", "review");
  fill(root, h(".toolbar", {}, levels, modes, labelerNameField(restart)), stage, list, progress);
  if (isLabeler && !labelerName()) notify("Type your name at the top right, or your verdicts are given as “guest”.");
  restart();
  onKeys(root, {
    y: actions.yes,
    n: actions.no,
    u: actions.unsure,
    " ": actions.skip,
    z: actions.takeBack,
    c: actions.compare,
  });
  onUnsavedCount((count) => {
    unsaved = count;
    showProgress();
  });
  whenShown(root, refresh);
  onScanStep(root, refresh);
}
