// Blurred, badly exposed and tiny pictures. They may be the only copy, so nothing is marked until a person does.
import { get, post } from "../api.js";
import { button, emptyState, fill, h, iconButton, pagedGrid, select } from "../ui/dom.js";
import { memberCaption, unfinishedNotice } from "../pictures/group-card.js";
import { reviewPlan } from "./plan.js";
import { openPreview } from "../pictures/preview.js";
import { badge, tile } from "../pictures/tile.js";
import { counted, filesAndCompanions, FLAWS, flawWords } from "../wording.js";

export function flawedPanel(onapplied) {
  let flaw = "";
  const marked = new Map();
  const shown = new Map();
  const count = h("span.help.spacer");
  const notice = h("div");
  const list = h("div");
  const move = button("", apply, "primary");

  function tally() {
    const companions = [...marked.values()].flatMap((picture) => picture.with).length;
    move.textContent = `Move ${filesAndCompanions(marked.size, companions)} to the trash`;
    move.disabled = !marked.size;
  }

  function setMark(picture, isMarked) {
    if (isMarked) marked.set(picture.id, shown.get(picture.id).picture);
    else marked.delete(picture.id);
    shown.get(picture.id).element.classList.toggle("marked", isMarked);
    tally();
  }

  async function apply() {
    const outcome = await reviewPlan(await post("cleanup/preview/flawed", { marked: [...marked.keys()] }), setMark);
    if (outcome) onapplied(outcome);
  }

  function flawedTile(pictures, index) {
    const picture = pictures[index];
    const toggle = () => setMark(picture, !marked.has(picture.id));
    const actions = !picture.locked && [h(".spacer"), iconButton("trash", "Mark for the trash", toggle)];
    const element = tile(picture, { open: () => openPreview(pictures, index), corner: badge(flawWords(picture.flaws)), actions, caption: memberCaption(picture) });
    shown.set(picture.id, { picture, element });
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
    shown.clear();
    tally();
    fill(list, pagedGrid(page, flawedTile, ".small"));
  }

  const kinds = select("Flaw", [["", "Any flaw"], ...Object.entries(FLAWS)], (chosen) => ((flaw = chosen), load()));
  return Object.assign(h("div", {}, h(".toolbar", {}, kinds, count, move), notice, list), { load });
}
