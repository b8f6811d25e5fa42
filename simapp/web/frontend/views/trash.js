import { get, post } from "../parts/api.js";
import { button, emptyState, fill, h, iconButton, lazyList } from "../parts/ui/dom.js";
import { memberCaption } from "../parts/pictures/group-card.js";
import { openPreview } from "../parts/pictures/preview.js";
import { ask, notify, openDialog, showRefused, whenShown } from "../parts/ui/navigation.js";
import { refreshStatus } from "../parts/status.js";
import { badge, tile } from "../parts/pictures/tile.js";
import { bytes, counted, filesAndCompanions, lastPart, moment, sentence, withCompanions } from "../parts/wording.js";

const idsOf = (items) => items.map(({ item }) => item);

function amount(items) {
  const companions = items.flatMap((item) => item.with).length;
  return `${filesAndCompanions(items.length, companions)}, ${bytes(items.reduce((sum, item) => sum + item.bytes, 0))}`;
}

export function mount(root) {
  async function act(route, body, verb) {
    const outcome = await post(`trash/${route}`, body);
    const done = outcome.done > 0 && `${verb} ${counted(outcome.done, "file")}.`;
    const forgotten = outcome.forgotten > 0 && `Took ${counted(outcome.forgotten, "missing file")} off the list.`;
    if (done || forgotten) notify([done, forgotten].filter(Boolean).join(" "));
    refreshStatus();
    await load();
    return outcome;
  }

  async function restore(items) {
    showRefused("could not be restored", (await act("restore", { ids: idsOf(items) }, "Restored")).refused);
  }

  async function deleteAnyway(items) {
    const outcome = await act("empty", { ids: idsOf(items), anyway: true }, "Deleted");
    showRefused("could not be deleted", outcome.refused);
  }

  // Each held file can be ticked for deletion or for restoring. None is ticked at first.
  function showHeld(held) {
    const chosen = new Set();
    function action(label, run, kind) {
      const onclick = () => {
        dialog.close();
        return run([...chosen]);
      };
      return button(label, onclick, kind);
    }
    const actions = [action("Restore", restore), action("Delete anyway", deleteAnyway, "danger")];
    const boxes = held.map((item) => h("input", { type: "checkbox", onchange: (event) => tick([item], event.target.checked) }));

    function tick(items, isTicked) {
      for (const item of items) chosen[isTicked ? "add" : "delete"](item);
      for (const [index, box] of boxes.entries()) box.checked = chosen.has(held[index]);
      for (const element of actions) element.disabled = !chosen.size;
    }

    function row(item, index) {
      const companions = item.with.length > 0 && h("span.help", {}, withCompanions(item.with));
      const text = h("span", {}, h("b", {}, item.name), companions, h("span.help", {}, sentence(item.reason)));
      return h("li", { title: item.folder }, h("label.row", {}, boxes[index], text));
    }

    const all = h("input", { type: "checkbox", onchange: (event) => tick(held, event.target.checked) });
    const dialog = openDialog(
      "small",
      `${counted(held.length, "file")} held back`,
      h("p", {}, "These are still in the trash, each for the reason given."),
      h(".scroll", {}, lazyList(h("ul.reasons"), held, row)),
      h("footer", {}, h("label.row.spacer", {}, all, "Select all"), actions),
    );
    tick([], false);
  }

  async function empty(items) {
    const onlyOnes = items.filter((item) => item.has_no_copy).length;
    const warning = [
      `This deletes ${amount(items)}, for good.`,
      onlyOnes > 0 && `${counted(onlyOnes, "of them has", "of them have")} no copy in your library.`,
      "A file is held back if the one kept in its place no longer holds all of it.",
    ];
    if (!(await ask("Empty the trash?", warning.filter(Boolean).join(" "), "Delete for good", "danger"))) return;
    const { held } = await act("empty", { ids: idsOf(items) }, "Deleted");
    const left = items.filter(({ item }) => item in held).map((item) => ({ ...item, reason: held[item.item] }));
    if (left.length) showHeld(left);
  }

  function cleanupCard(items) {
    const itemTile = (item, index) =>
      tile(item, {
        open: () => openPreview(items, index),
        corner: item.has_no_copy && badge("No copy"),
        actions: iconButton("restore", "Restore this file", () => restore([item])),
        caption: [memberCaption(item), item.kept && h("span", { title: item.kept }, `Kept: ${lastPart(item.kept)}`)],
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
