// The owner's side of labeling: the guideline, the overlap, who agrees with whom, and files of labels.
import { get, latestOnly, post } from "../api.js";
import { button, fill, h, section, table } from "../ui/dom.js";
import { copy, notify } from "../ui/navigation.js";
import { counted } from "../wording.js";

export function teamCard(currentLevel, onimported) {
  const save = (rules) => post(`labels/${currentLevel()}/rules`, rules).then(() => (notify("Saved."), load()));
  const guideline = h("input", { type: "text", maxlength: 2000, onchange: () => save({ guideline: guideline.value }) });
  const overlap = h("input.number", { type: "text", inputmode: "numeric", onchange: () => save({ overlap: overlap.value }) });
  const counts = h("span");
  const tables = h(".two");
  const outcome = h("p", { role: "alert" });

  async function importFile() {
    try {
      const found = await post("label-file", chooser.files[0]);
      fill(outcome, `Imported ${counted(found.verdicts, "verdict")} and queued ${counted(found.queued, "pair")}. ${found.unchanged} were known already.`);
      onimported();
    } catch (error) {
      fill(outcome, h("span.warning", {}, error.message));
    }
    chooser.value = "";
  }

  function show(team) {
    guideline.value = team.guideline;
    overlap.value = team.overlap;
    counts.textContent = `${team.yes} yes, ${team.no} no, ${team.unsure} unsure, ${team.disputed} disputed`;
    const people = team.labelers.map((each) => [each.name, `${each.verdicts}`, each.per_minute ? `${Math.round(each.per_minute)} a minute` : "–"]);
    const pairs = team.agreement.map((each) => [each.labelers.join(" and "), `${each.agreed} of ${each.pairs}`, each.kappa?.toFixed(2) ?? "–"]);
    fill(tables, people.length > 0 && table(["Labeler", "Verdicts", "Pace"], people), pairs.length > 0 && table(["Labelers", "Agree on", "Cohen’s kappa"], pairs));
  }

  const load = latestOnly(() => get(`labels/${currentLevel()}`), show, (error) => notify(error.message));
  const chooser = h("input", { type: "file", hidden: true, "aria-label": "File of labels", onchange: importFile });
  const exportLink = (kind, label) => h("a.button.quiet", { href: `api/label-file?kind=${kind}`, download: true }, label);
  const link = button("Labeler’s link", async () => copy(await get("labeler-link"), "the link, which allows labeling alone"), "quiet");
  const actions = [exportLink("csv", "Export CSV"), exportLink("jsonl", "Export JSON Lines"), button("Import…", () => chooser.click()), chooser];
  const fields = h(".row", {}, h("label.row.spacer", {}, "Guideline", guideline), h("label.row", {}, "Overlap", overlap, "%"), link);
  return Object.assign(section("Labels", counts, actions, fields, outcome, tables), { load });
}
