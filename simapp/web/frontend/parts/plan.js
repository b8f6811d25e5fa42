// The preview before a bulk clean-up, and the notice after any.
import { get, post, withQuery } from "./api.js";
import { openCompare } from "./compare.js";
import { button, h, icon, iconButton, lazyList } from "./dom.js";
import { notify, openDialog, showRefused } from "./shell.js";
import { smallPicture } from "./tile.js";
import { bytes, counted, dimensions, relation } from "./words.js";

export function fileLine(file, detail = `${dimensions(file)} · ${bytes(file.size)}`) {
  const text = [h("b", {}, file.name), h("span", {}, detail), h("span", { title: file.folder }, file.folder)];
  return h(".file-line", {}, smallPicture(file), h("div", {}, text));
}

// Gives the function that undoes the clean-up.
export function announce({ moved, bytes: freed, refused, cleanup }, reload) {
  async function undo() {
    const outcome = await post("trash/restore", { cleanup });
    notify(outcome.done ? `Restored ${counted(outcome.done, "file")}.` : "Nothing of that clean-up is left to restore.");
    showRefused("could not be restored", outcome.refused);
    await reload();
  }
  if (moved) notify(`Moved ${counted(moved, "file")} (${bytes(freed)}) to the trash.`, button("Undo", undo, "quiet"));
  showRefused("stayed in place", refused);
  return undo;
}

export async function previewPlan(filter, isSpared, onapplied) {
  const plan = await get("cleanup/plan", filter);
  const going = new Set(plan.remove.filter(({ file }) => !isSpared(file)));

  function row(removal) {
    const { file, kept } = removal;
    const onchange = (event) => (event.target.checked ? going.add(removal) : going.delete(removal), count());
    return h(
      ".plan-row",
      {},
      h("label.row", {}, h("input", { type: "checkbox", checked: going.has(removal), onchange }), fileLine(file)),
      h(".row.help", {}, relation(removal), icon("right")),
      fileLine(kept),
      iconButton("compare", "Compare", () => openCompare(kept, file)),
    );
  }

  function count() {
    apply.textContent = `Move ${counted(going.size, "file")} to the trash`;
    apply.disabled = !going.size;
  }

  async function move() {
    apply.disabled = true;
    apply.textContent = "Checking and moving…";
    const pairs = [...going].map(({ file, kept }) => [file.id, kept.id]);
    onapplied(await post("cleanup/plan", { pairs }).finally(() => dialog.close()));
  }

  const apply = button("", move, "primary");
  count();
  const dialog = openDialog(
    "wide",
    `Free up to ${bytes(plan.bytes)}`,
    h(".plan-row.help", {}, h("span", {}, "Goes to the trash"), h("span"), h("span", {}, "Stays")),
    h(".scroll", {}, lazyList(h("div"), plan.remove, row)),
    h(
      "footer",
      {},
      h("a.button.quiet", { href: withQuery("api/cleanup/plan.csv", filter), download: true }, "Export as CSV"),
      h("span.help.spacer", {}, "Nothing is deleted until you empty the trash."),
      button("Cancel", () => dialog.close()),
      apply,
    ),
  );
}
