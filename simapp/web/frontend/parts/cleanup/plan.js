// The preview of a clean-up, and the notice after it. The server moves the files of a preview and no others.
import { download, post } from "../api.js";
import { openCompare } from "../pictures/compare.js";
import { button, fill, h, icon, iconButton, lazyList } from "../ui/dom.js";
import { notify, openDialog, showRefused } from "../ui/navigation.js";
import { smallPicture } from "../pictures/tile.js";
import { bytes, counted, dimensions, filesAndCompanions, relation, sentence, withCompanions } from "../wording.js";

export function fileLine(file, ...notes) {
  const facts = h("span", {}, `${dimensions(file)} · ${bytes(file.size)}`);
  const text = [h("b", {}, file.name), facts, h("span", { title: file.folder }, file.folder), ...notes];
  return h(".file-line", {}, smallPicture(file), h("div", {}, text));
}

// Tells what a clean-up did, and gives the function that undoes it.
export function announce({ moved, companions, bytes: freed, refused, cleanup }, reload) {
  async function undo() {
    const outcome = await post("trash/restore", { cleanup });
    const restored = `Restored ${counted(outcome.done, "file")}.`;
    notify(outcome.done ? restored : "Nothing of that clean-up is left to restore.");
    showRefused("could not be restored", outcome.refused);
    await reload();
  }
  const text = `Moved ${filesAndCompanions(moved, companions)} (${bytes(freed)}) to the trash.`;
  if (moved) notify(text, button("Undo", undo, "quiet"));
  showRefused("stayed in place", refused);
  return undo;
}

const ticked = (removals) => ({ files: [...removals].map(({ file }) => file.id) });

export const applyPlan = (plan, removals = plan.remove) => post(`cleanup/${plan.preview}/apply`, ticked(removals));

// Whether a plan holds just these tiles, with the companions that they name, and nothing to warn of.
export function isAsShown(plan, tiles) {
  const shown = new Map(tiles.map((tile) => [tile.id, tile.with.join("/")]));
  const matches = (removal) => shown.get(removal.file.id) === removal.with.join("/") && !removal.warnings.length;
  return plan.remove.length === tiles.length && plan.remove.every(matches);
}

function comparisonRow(left, middle, file, kept) {
  const right = kept ? fileLine(kept) : h("span.help", {}, "No copy of it stays");
  const compare = kept && iconButton("compare", "Compare", () => openCompare(kept, file));
  return h(".plan-row", { "data-name": file.name }, left, middle, right, compare);
}

const reasonLine = (reason, kind = "") => h(`em${kind}`, {}, sentence(reason));

function heldRow({ file, kept, reasons }) {
  const notes = reasons.map((reason) => reasonLine(reason));
  return comparisonRow(fileLine(file, ...notes), h("span.help", {}, "A copy of"), file, kept);
}

function heldSection({ stay, staying, remove }) {
  if (!staying) return null;
  const title = h("summary", {}, `${counted(staying, "copy stays", "copies stay")} until you mark ${staying > 1 ? "them" : "it"}`);
  const more = staying > stay.length && h("p.help", {}, `These are the first ${stay.length.toLocaleString()}.`);
  return h("details.held", { open: !remove.length }, title, more, lazyList(h("div"), stay, heldRow));
}

function refusedSection({ refused }) {
  if (!refused.length) return null;
  const line = ({ name, folder, reason }) =>
    h("li", {}, h("b", {}, name), ` stays: ${reason}.`, h("span.help", {}, folder));
  return h("ul.reasons", {}, refused.slice(0, 200).map(line));
}

// Shows a plan, and resolves to the outcome of carrying it out, or to null. `onmark` hears of each tick and untick.
export function reviewPlan(plan, onmark) {
  const going = new Set(plan.remove);
  const caution = h("span.spacer");
  const apply = button("", move, "primary");
  let outcome = null;

  function removalRow(removal) {
    const { file, kept, proof, warnings } = removal;
    function onchange({ target }) {
      if (target.checked) going.add(removal);
      else going.delete(removal);
      onmark(file, target.checked);
      tally();
    }
    const companions = removal.with.length > 0 && h("em", {}, withCompanions(removal.with));
    const line = fileLine(file, companions, ...warnings.map((warning) => reasonLine(warning, ".warning")));
    const left = h("label.row", {}, h("input", { type: "checkbox", checked: going.has(removal), onchange }), line);
    return comparisonRow(left, h(".row.help", {}, kept && [relation(proof), icon("right")]), file, kept);
  }

  function tally() {
    const sum = (amount) => [...going].reduce((total, removal) => total + amount(removal), 0);
    const companions = sum((removal) => removal.with.length);
    const onlyOnes = sum((removal) => Number(removal.has_no_copy));
    const safe = h("span.help", {}, "Nothing is deleted until you empty the trash.");
    const warning = onlyOnes > 0 && h("span.warning", {}, `${counted(onlyOnes, "file has", "files have")} no copy.`);
    fill(caution, warning || safe);
    apply.textContent = `Move ${filesAndCompanions(going.size, companions)} to the trash`;
    apply.disabled = !going.size;
    dialog.retitle(going.size ? `Free up to ${bytes(sum((removal) => removal.bytes))}` : "Nothing would move");
  }

  function move() {
    apply.disabled = true;
    apply.textContent = "Checking and moving…";
    outcome = applyPlan(plan, going).finally(() => dialog.close());
  }

  async function exportPlan() {
    download("simapp-plan.csv", await post(`cleanup/${plan.preview}/csv`, ticked(going)));
  }

  // What needs a second look comes first.
  const rows = plan.remove.toSorted((a, b) => b.warnings.length - a.warnings.length || b.has_no_copy - a.has_no_copy);
  const titles = h(".plan-row.help", {}, h("span", {}, "Goes to the trash"), h("span"), h("span", {}, "Stays"));
  const removals = rows.length > 0 && [titles, lazyList(h("div"), rows, removalRow)];
  const list = h(".scroll", {}, refusedSection(plan), heldSection(plan), removals);
  const cancel = button("Cancel", () => dialog.close());
  const footer = h("footer", {}, button("Export as CSV", exportPlan, "quiet"), caution, cancel, apply);
  const dialog = openDialog("wide", "Preview", list, footer);
  tally();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(outcome)));
}
