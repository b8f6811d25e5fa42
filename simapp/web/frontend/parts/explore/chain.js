// Pick two pictures, and see the way between them.
import { get, latestOnly, post } from "../api.js";
import { button, emptyState, fill, h, icon, iconButton, pagedGrid } from "../ui/dom.js";
import { browsingTile } from "../pictures/preview.js";
import { openDialog } from "../ui/navigation.js";
import { smallPicture, tile } from "../pictures/tile.js";

function pickPicture(title, use) {
  const words = h("input", { type: "text", "aria-label": "Words to find it by", placeholder: "Describe it, or pick from the newest" });
  const list = h(".scroll.picker");
  const choice = (pictures, index) => tile(pictures[index], { open: () => (dialog.close(), use(pictures[index])) });
  const found = async (text) => ({ pictures: (await post("search", { terms: [{ text }], k: 60 })).results, next: null });
  const show = (text) => fill(list, pagedGrid(text ? () => found(text) : (offset) => get("files", { offset }), choice));
  const dialog = openDialog("wide", title, h("form.row", { onsubmit: (event) => (event.preventDefault(), show(words.value.trim())) }, words), list);
  show("");
  words.focus();
}

export function chainPanel() {
  let ends = [null, null];
  const bar = h(".toolbar");
  const path = h("div");

  function showSteps(steps) {
    const pictures = steps.map((step, index) => step.file ?? ends[index ? 1 : 0]);
    const link = (score) => h(".link", { title: "How alike the two are" }, icon("right"), score.toFixed(2));
    fill(path, h("ol.chain", {}, steps.map(({ score }, index) => h("li", {}, index > 0 && link(score), browsingTile(pictures, index)))));
  }
  const load = latestOnly(() => get(`chain/${ends[0].sha}/${ends[1].sha}`), showSteps, (error) => fill(path, emptyState("chain", "No chain", error.message)));

  function show(next) {
    ends = next;
    const end = (index, word) =>
      button([ends[index] ? smallPicture(ends[index]) : icon("picture"), ends[index] ? `${word}: ${ends[index].name}` : `${word}…`], () =>
        pickPicture(index ? "Where does it end?" : "Where does it start?", (picture) => show(ends.with(index, picture))), "end");
    fill(bar, end(0, "From"), iconButton("swap", "Swap the ends", () => show(ends.toReversed())), end(1, "To"));
    if (ends.every(Boolean)) return load();
    fill(path, emptyState("chain", "From one picture to another", "Pick two pictures, and see the way between them through your library, in small steps."));
  }

  show(ends);
  const offer = (picture) => show(ends[0] && !ends[1] ? [ends[0], picture] : [picture, null]);
  return Object.assign(h("div", {}, bar, path), { offer });
}
