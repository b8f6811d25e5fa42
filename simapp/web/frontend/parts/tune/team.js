// The owner's side of labeling: the guideline, the overlap, who agrees with whom, and files of labels.

/** @import { Level, TeamOverview, TeamRules } from "../../types.js" */

import { get, latestOnly, post, postFile, urlOf } from "../api.js";
import { messageOf } from "../helpers.js";
import { currentStatus } from "../status.js";
import { button, section, table } from "../ui/controls.js";
import { copyToClipboard, notify } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { pluralise } from "../wording.js";

/** @param {TeamOverview} team */
function labelerTable({ labelers }) {
  if (!labelers.length) return null;
  const rows = labelers.map((labeler) => [
    labeler.name,
    `${labeler.verdicts}`,
    labeler.per_minute ? `${Math.round(labeler.per_minute)} a minute` : "–",
  ]);
  return table(["Labeler", "Verdicts", "Pace"], rows);
}

/** @param {TeamOverview} team */
function agreementTable({ agreement }) {
  if (!agreement.length) return null;
  const rows = agreement.map(({ labelers, agreed, pairs, kappa }) => [
    labelers.join(" and "),
    `${agreed} of ${pairs}`,
    kappa?.toFixed(2) ?? "–",
  ]);
  return table(["Labelers", "Agree on", "Cohen’s kappa"], rows);
}

/**
 * @param {"csv" | "jsonl"} kind
 * @param {string} label
 */
function exportLink(kind, label) {
  return h("a.button.quiet", { href: urlOf("/api/label-file", { query: { kind } }), download: true }, label);
}

async function copyLabelerLink() {
  const link = await get("/api/labeler-link");
  if (link) await copyToClipboard(link, "the link, which allows labeling alone");
}

/**
 * Create the Labels card. Its `load` method shows the current level.
 * @param {() => Level} currentLevel
 * @param {() => unknown} onImported
 */
export function teamCard(currentLevel, onImported) {
  const guideline = h("input", { type: "text", maxlength: currentStatus().limits.guideline_characters });
  const overlap = h("input.number", { type: "text", inputmode: "numeric" });
  const fileInput = h("input", { type: "file", hidden: true, "aria-label": "File of labels", onchange: importFile });
  const counts = h("span");
  const tables = h(".two");
  const outcome = h("p", { role: "alert" });
  const load = latestOnly(() => get("/api/labels/{level}", { path: { level: currentLevel() } }), show, notify);

  /** @param {TeamRules} rules */
  async function saveRules(rules) {
    await post("/api/labels/{level}/rules", { path: { level: currentLevel() }, body: rules });
    notify("Saved.");
    await load();
  }

  async function importFile() {
    const file = fileInput.files?.[0];
    if (!file) return;
    try {
      const { verdicts, queued, unchanged } = await postFile("/api/label-file", file);
      const imported = `Imported ${pluralise(verdicts, "verdict")} and queued ${pluralise(queued, "pair")}.`;
      fill(outcome, `${imported} ${unchanged} were known already.`);
      onImported();
    } catch (error) {
      fill(outcome, h("span.warning", {}, messageOf(error)));
    }
    fileInput.value = "";
  }

  /** @param {TeamOverview} team */
  function show(team) {
    guideline.value = team.guideline;
    overlap.value = String(team.overlap);
    counts.textContent = `${team.yes} yes, ${team.no} no, ${team.unsure} unsure, ${team.disputed} disputed`;
    fill(tables, labelerTable(team), agreementTable(team));
  }

  guideline.addEventListener("change", () => saveRules({ guideline: guideline.value }));
  overlap.addEventListener("change", () => {
    // The text is sent as it was typed. The server parses it, and explains what is wrong if it is not a number.
    const typed = /** @type {unknown} */ (overlap.value);
    saveRules({ overlap: /** @type {number} */ (typed) });
  });

  const actions = [
    exportLink("csv", "Export CSV"),
    exportLink("jsonl", "Export JSON Lines"),
    button("Import…", () => fileInput.click()),
    fileInput,
  ];
  const fields = h(
    ".row",
    {},
    h("label.row.spacer", {}, "Guideline", guideline),
    h("label.row", {}, "Overlap", overlap, "%"),
    button("Labeler’s link", copyLabelerLink, "quiet"),
  );
  return Object.assign(section("Labels", counts, actions, fields, outcome, tables), { load });
}
