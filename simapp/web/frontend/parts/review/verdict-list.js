// Judged pairs as rows, in which any verdict can be changed: the history, and the audit.
import { get, post } from "../api.js";
import { openCompare } from "../pictures/compare.js";
import { choices, emptyState, h, lazily, section } from "../ui/dom.js";
import { smallPicture } from "../pictures/tile.js";
import { LEVELS, moment } from "../wording.js";

const ANSWERS = { yes: "Yes", no: "No", unsure: "Unsure" };

function verdictControl(verdict, level) {
  const change = (answer) => post(`verdicts/${verdict.id}`, { answer }).catch((error) => (buttons.show(verdict.answer), Promise.reject(error)));
  const buttons = choices(`Verdict of ${verdict.labeler}`, ANSWERS, verdict.answer, change);
  const asked = verdict.level === level ? "" : ` on “${LEVELS[verdict.level].title}”`;
  return h(".row", {}, h("span.help", {}, `${verdict.labeler}${asked}, ${moment(verdict.time)}`), buttons);
}

function pairRow({ a, b, score, verdicts }, level) {
  const pictures = h("button.row", { type: "button", "aria-label": "Compare", onclick: () => openCompare(a, b) }, smallPicture(a), smallPicture(b));
  const names = h(".spacer", {}, h("span", {}, a.name), h("span", {}, b.name), score != null && h("span.help", {}, `Score ${score.toFixed(2)}`));
  return h(".row.pair-row", {}, pictures, names, h(".stack", {}, verdicts.map((verdict) => verdictControl(verdict, level))));
}

export async function history(level) {
  const rows = h("div");
  async function more() {
    const pairs = await get(`labels/${level}/history`, { offset: rows.children.length });
    rows.append(...pairs.map((pair) => pairRow(pair, level)));
    return pairs.length > 0;
  }
  if (!(await more())) return emptyState("yes", "No verdicts yet", "Those given at this level appear here, and can be changed.");
  return lazily(section("History", "The newest first", null, rows), more);
}

export async function audit(level) {
  const found = await get(`labels/${level}/audit`);
  const list = (title, pairs) => pairs.length > 0 && section(title, "The oddest first", null, pairs.map((pair) => pairRow(pair, level)));
  if (!found.yes.length && !found.no.length) return emptyState("yes", "Nothing stands out", "Every verdict agrees with its pair's score.");
  return [list("Confirmed, but scoring low", found.yes), list("Rejected, but scoring high", found.no)];
}
