import { get, post } from "../parts/api.js";
import { button, emptyState, fill, h, iconButton, lazyList } from "../parts/dom.js";
import { memberCaption } from "../parts/group-card.js";
import { openPreview } from "../parts/preview.js";
import { ask, notify, showRefused, whenShown } from "../parts/shell.js";
import { refreshStatus } from "../parts/status.js";
import { tile } from "../parts/tile.js";
import { bytes, counted, lastPart, moment } from "../parts/words.js";

const amount = (items) => `${counted(items.length, "file")}, ${bytes(items.reduce((sum, item) => sum + item.size, 0))}`;

export function mount(root) {
  async function act(route, items, done, refused) {
    const outcome = await post(`trash/${route}`, { ids: items.map(({ item }) => item) });
    notify(`${done} ${counted(outcome.done, "file")}.`);
    showRefused(refused, outcome.refused);
    refreshStatus();
    await load();
  }
  const restore = (items) => act("restore", items, "Restored", "could not be restored");

  async function empty(items) {
    const last = items.filter((item) => item.has_no_copy).length;
    const only = last ? ` For ${last} of them, such as poor shots and frames of bursts, no other copy was kept.` : "";
    const warning = `This deletes ${amount(items)}, for good.${only} A file is held back if the one kept in its place has gone.`;
    if (await ask("Empty the trash?", warning, "Delete for good", "danger")) await act("empty", items, "Deleted", "held back");
  }

  function cleanupCard(items) {
    const itemTile = (item, index) =>
      tile(item, {
        open: () => openPreview(items, index),
        actions: iconButton("restore", "Restore this file", () => restore([item])),
        caption: [memberCaption(item), h("span", { title: item.kept }, item.kept ? `Kept: ${lastPart(item.kept)}` : "No copy is kept")],
      });
    const heading = [h("h3", {}, moment(items[0].time)), h("span.help.spacer", {}, amount(items))];
    const header = h("header", {}, heading, button("Restore this clean-up", () => restore(items)));
    return h("section.card.group", {}, header, lazyList(h(".grid.small"), items, itemTile));
  }

  async function load() {
    const items = await get("trash");
    if (!items.length) return fill(root, emptyState("trash", "The trash is empty", "Files that you clean up wait here until you empty it."));
    const words = h(".spacer", {}, h("h2", {}, amount(items)), h("p.help", {}, "They are still on your disk. Emptying the trash frees the space."));
    const actions = [button("Restore everything", () => restore(items)), button("Empty the trash", () => empty(items), "bad")];
    const cleanups = [...Map.groupBy(items, (item) => item.cleanup).values()];
    fill(root, h("section.card.headline", {}, h(".row", {}, words, actions)), lazyList(h("div"), cleanups, cleanupCard, 10));
  }

  root.classList.add("view");
  whenShown(root, load);
}
