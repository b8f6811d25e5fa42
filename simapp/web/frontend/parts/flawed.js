// Blurred, badly exposed and tiny pictures. They may be the only copy, so nothing is marked until a person does.
import { get, post } from "./api.js";
import { button, emptyState, fill, h, iconButton, pagedGrid, select } from "./dom.js";
import { memberCaption, unfinishedNotice } from "./group-card.js";
import { openPreview } from "./preview.js";
import { ask } from "./shell.js";
import { badge, tile } from "./tile.js";
import { counted, FLAWS, flawWords } from "./words.js";

export function flawedPanel(onapplied) {
  let flaw = "";
  const marked = new Set();
  const count = h("span.help.spacer");
  const notice = h("div");
  const list = h("div");
  const move = button("", apply, "primary");

  function tally() {
    move.textContent = `Move ${counted(marked.size, "file")} to the trash`;
    move.disabled = !marked.size;
  }

  async function apply() {
    const warning = "No other copy is kept in their place. They can be restored until you empty the trash.";
    if (await ask(`${move.textContent}?`, warning, "Move to the trash")) onapplied(await post("cleanup/flawed", { files: [...marked] }));
  }

  function flawedTile(pictures, index) {
    const picture = pictures[index];
    const toggle = () => (marked.delete(picture.id) || marked.add(picture.id), element.classList.toggle("marked"), tally());
    const actions = !picture.protected && [h(".spacer"), iconButton("trash", "Mark for the trash", toggle)];
    const element = tile(picture, { open: () => openPreview(pictures, index), corner: badge(flawWords(picture.flaws)), actions, caption: memberCaption(picture) });
    return element;
  }

  async function page(offset) {
    const answer = await get("cleanup/flawed", { flaw, offset });
    count.textContent = counted(answer.total, "picture");
    fill(notice, unfinishedNotice(answer, load), !answer.total && answer.final && emptyState("yes", "No poor shots", "None is blurred, badly exposed or tiny."));
    return { ...answer, next: answer.next < answer.total ? answer.next : null };
  }

  function load() {
    marked.clear();
    tally();
    fill(list, pagedGrid(page, flawedTile, ".small"));
  }

  const kinds = select("Flaw", [["", "Any flaw"], ...Object.entries(FLAWS)], (chosen) => ((flaw = chosen), load()));
  return Object.assign(h("div", {}, h(".toolbar", {}, kinds, count, move), notice, list), { load });
}
