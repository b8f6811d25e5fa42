// Judged pairs as rows, in which any verdict can be changed: the history, and the audit.

/** @import { Answer, Content, JudgedPair, Level } from "../../types.js" */

import { get, post } from "../api.js";
import { openCompare } from "../pictures/compare.js";
import { smallPicture } from "../pictures/tile.js";
import { emptyState, section, segmentedControl } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadOnScroll } from "../ui/lazy-lists.js";
import { formatTime, LEVELS } from "../wording.js";

/** @type {Record<Answer, string>} */
const ANSWERS = { yes: "Yes", no: "No", unsure: "Unsure" };

/**
 * @param {JudgedPair["verdicts"][number]} verdict
 * @param {Level} level That of the list. A verdict that was given at another level says so.
 */
function verdictControl(verdict, level) {
  const buttons = segmentedControl(`Verdict of ${verdict.labeler}`, ANSWERS, verdict.answer, changeAnswer);

  /** @param {Answer} answer */
  async function changeAnswer(answer) {
    try {
      await post("/api/verdicts/{verdict_id}", { path: { verdict_id: verdict.id }, body: { answer } });
    } catch (error) {
      buttons.show(verdict.answer);
      throw error;
    }
  }

  const otherLevel = verdict.level === level ? "" : ` on “${LEVELS[verdict.level].title}”`;
  return h(".row", {}, h("span.help", {}, `${verdict.labeler}${otherLevel}, ${formatTime(verdict.time)}`), buttons);
}

/**
 * @param {JudgedPair} pair
 * @param {Level} level
 */
function pairRow({ a, b, score, verdicts }, level) {
  const compare = { type: "button", "aria-label": "Compare", onclick: () => openCompare(a, b) };
  const pictures = h("button.row", compare, smallPicture(a), smallPicture(b));
  const scoreText = score != null && h("span.help", {}, `Score ${score.toFixed(2)}`);
  const names = h(".spacer", {}, h("span", {}, a.name), h("span", {}, b.name), scoreText);
  const controls = verdicts.map((verdict) => verdictControl(verdict, level));
  return h(".row.pair-row", {}, pictures, names, h(".stack", {}, controls));
}

/**
 * List the pairs that have been judged at a level, the newest first.
 * @param {Level} level
 * @returns {Promise<Content>}
 */
export async function historyList(level) {
  const rows = h("div");

  async function addPage() {
    const offset = rows.children.length;
    const pairs = await get("/api/labels/{level}/history", { path: { level }, query: { offset } });
    rows.append(...pairs.map((pair) => pairRow(pair, level)));
    return pairs.length > 0;
  }

  const hasVerdicts = await addPage();
  if (!hasVerdicts) {
    return emptyState("yes", "No verdicts yet", "Those given at this level appear here, and can be changed.");
  }
  return loadOnScroll(section("History", "The newest first", null, rows), addPage);
}

/**
 * @param {string} title
 * @param {JudgedPair[]} pairs
 * @param {Level} level
 */
function auditSection(title, pairs, level) {
  if (!pairs.length) return null;
  const rows = pairs.map((pair) => pairRow(pair, level));
  return section(title, "The oddest first", null, rows);
}

/**
 * List the pairs whose verdict is at odds with their score, as these are the likeliest slips.
 * @param {Level} level
 * @returns {Promise<Content>}
 */
export async function auditList(level) {
  const { yes, no } = await get("/api/labels/{level}/audit", { path: { level } });
  if (!yes.length && !no.length) {
    return emptyState("yes", "Nothing stands out", "Every verdict agrees with its pair's score.");
  }
  return [
    auditSection("Confirmed, but scoring low", yes, level),
    auditSection("Rejected, but scoring high", no, level),
  ];
}
