// The Trash view: the files of each clean-up, which can be restored, or deleted for good.

/** @import { RestoreOutcome, TrashItem } from "../types.js" */

import { get, post } from "../parts/api.js";
import { showHeldFiles } from "../parts/cleanup/held-files.js";
import { sum } from "../parts/helpers.js";
import { openPreview } from "../parts/pictures/preview.js";
import { badge, fileCaption, tile } from "../parts/pictures/tile.js";
import { refreshStatus } from "../parts/status.js";
import { button, emptyState, iconButton } from "../parts/ui/controls.js";
import { confirmAction, notify, showRefusals } from "../parts/ui/dialogs.js";
import { fill, h } from "../parts/ui/dom.js";
import { lazyList } from "../parts/ui/lazy-lists.js";
import { whenShown } from "../parts/ui/navigation.js";
import { baseName, filesAndCompanions, formatBytes, formatTime, joinPresent, pluralise } from "../parts/wording.js";

const CLEANUPS_PER_BATCH = 10;

/** @param {TrashItem[]} items */
function idsOf(items) {
  return items.map(({ item }) => item);
}

/** @param {TrashItem[]} items */
function formatAmount(items) {
  const companions = items.flatMap((item) => item.with);
  const bytes = sum(items.map((item) => item.bytes));
  return `${filesAndCompanions(items.length, companions.length)}, ${formatBytes(bytes)}`;
}

/** @param {TrashItem[]} items */
function confirmEmptying(items) {
  const withoutCopy = items.filter((item) => item.has_no_copy).length;
  const sentences = [
    `This deletes ${formatAmount(items)}, for good.`,
    withoutCopy > 0 && `${pluralise(withoutCopy, "of them has", "of them have")} no copy in your library.`,
    "A file is held back if the one kept in its place no longer holds all of it.",
  ];
  return confirmAction("Empty the trash?", joinPresent(sentences, " "), "Delete for good", "danger");
}

/**
 * Show the files that one clean-up moved.
 * @param {TrashItem[]} items
 * @param {(items: TrashItem[]) => unknown} restore
 */
function cleanupCard(items, restore) {
  const header = h(
    "header",
    {},
    h("h3", {}, formatTime(items[0].time)),
    h("span.help.spacer", {}, formatAmount(items)),
    button("Restore this clean-up", () => restore(items)),
  );
  const grid = lazyList(h(".grid.small"), items, (item, index) =>
    tile(item, {
      open: () => openPreview(items, index),
      corner: item.has_no_copy && badge("No copy"),
      actions: iconButton("restore", "Restore this file", () => restore([item])),
      caption: [fileCaption(item), item.kept && h("span", { title: item.kept }, `Kept: ${baseName(item.kept)}`)],
    }),
  );
  return h("section.card.group", {}, header, grid);
}

/**
 * Fill the Trash tab.
 * @param {HTMLElement} root
 */
export function mount(root) {
  /**
   * @param {RestoreOutcome} outcome
   * @param {"Restored" | "Deleted"} verb
   */
  async function announceAndReload({ done, forgotten }, verb) {
    const sentences = [];
    if (done > 0) sentences.push(`${verb} ${pluralise(done, "file")}.`);
    if (forgotten > 0) sentences.push(`Took ${pluralise(forgotten, "missing file")} off the list.`);
    if (sentences.length) notify(sentences.join(" "));
    refreshStatus();
    await load();
  }

  /** @param {TrashItem[]} items */
  async function restore(items) {
    const outcome = await post("/api/trash/restore", { body: { ids: idsOf(items) } });
    await announceAndReload(outcome, "Restored");
    showRefusals("could not be restored", outcome.refused);
  }

  /** @param {TrashItem[]} items */
  async function deleteAnyway(items) {
    const outcome = await post("/api/trash/empty", { body: { ids: idsOf(items), anyway: true } });
    await announceAndReload(outcome, "Deleted");
    showRefusals("could not be deleted", outcome.refused);
  }

  /** @param {TrashItem[]} items */
  async function empty(items) {
    if (!(await confirmEmptying(items))) return;
    const outcome = await post("/api/trash/empty", { body: { ids: idsOf(items) } });
    await announceAndReload(outcome, "Deleted");
    const held = items
      .filter(({ item }) => item in outcome.held)
      .map((item) => ({ ...item, reason: outcome.held[item.item] }));
    if (held.length) showHeldFiles(held, { restore, deleteAnyway });
  }

  /** @param {TrashItem[]} items */
  function headlineCard(items) {
    const help = h("p.help", {}, "They are still on your disk. Emptying the trash frees the space.");
    const text = h(".spacer", {}, h("h2", {}, formatAmount(items)), help);
    const restoreAll = button("Restore everything", () => restore(items));
    const emptyAll = button("Empty the trash", () => empty(items), "bad");
    return h("section.card.headline", {}, h(".row", {}, text, restoreAll, emptyAll));
  }

  async function load() {
    const items = await get("/api/trash");
    if (!items.length) {
      fill(root, emptyState("trash", "The trash is empty", "Files that you clean up wait here until you empty it."));
      return;
    }
    const cleanups = [...Map.groupBy(items, (item) => item.cleanup).values()];
    const cards = lazyList(h("div"), cleanups, (cleanup) => cleanupCard(cleanup, restore), CLEANUPS_PER_BATCH);
    fill(root, headlineCard(items), cards);
  }

  root.classList.add("view");
  whenShown(root, load);
}
