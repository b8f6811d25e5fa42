// One picture, large, with its details. The arrow keys move through the list that it came from.
import { get, pictureUrl, post } from "../api.js";
import { addToBoard } from "../boards/board-picker.js";
import { button, fill, h, iconButton } from "../ui/dom.js";
import { swatch } from "../search/refine.js";
import { copy, goTo, onKeys, openDialog, searchWith } from "../ui/navigation.js";
import { status } from "../status.js";
import { tile } from "./tile.js";
import { facts, flawWords } from "../wording.js";

// The thumbnail stands behind the large picture until that has loaded.
export function largePicture(picture) {
  const style = `background-image: url(${pictureUrl(picture, "thumbnail")})`;
  return h("img.large-picture", { src: pictureUrl(picture, "preview"), alt: picture.name, style });
}

export function factList(entries, differs = () => false) {
  const rows = entries.map(([name, value]) => [h("dt", {}, name), h(differs(name) ? "dd.differs" : "dd", { title: value }, value || "–")]);
  return h("dl.facts", {}, rows);
}

export const boardButton = (picture) => iconButton("board", "Add to a board", () => addToBoard(picture));

// A tile of a list that is only looked through.
export function browsingTile(pictures, index, { open = () => openPreview(pictures, index) } = {}) {
  const picture = pictures[index];
  return tile(picture, { open, corner: picture.id && boardButton(picture), actions: iconButton("search", "Search with this picture", () => searchWith(picture)) });
}

function palette(picture) {
  const strip = h(".palette", { role: "group", "aria-label": "Its colours" });
  const search = (colour) => goTo("search", { terms: [], refined: { colours: [colour] } });
  const part = ([colour, share]) => Object.assign(swatch(colour, `Search for ${colour}`, () => search(colour)), { style: `background: ${colour}; flex: ${share}` });
  get(`palette/${picture.sha}`).then((colours) => fill(strip, colours.map(part)), () => strip.remove());
  return strip;
}

function fileActions(picture) {
  return [
    button("Search with this picture", () => searchWith(picture), "primary"),
    button("Add to a board", () => addToBoard(picture), "plain", "B"),
    button("Use in a chain", () => goTo("explore", picture)),
    h(".two", {}, button("Show in folder", () => post(`reveal/${picture.id}`)), button("Copy path", () => copy(picture.path, "the path"))),
  ];
}

export function openPreview(pictures, index, moreActions = () => []) {
  const stage = h(".stage");
  const side = h("aside");
  const dialog = openDialog("full.preview", "Preview", h(".preview-body", {}, stage, side));
  const isUsable = (picture) => picture.id && !status.is_labeler;
  const step = (by) => pictures[index + by] && show(index + by);

  function show(next) {
    const picture = pictures[(index = next)];
    dialog.retitle(picture.name);
    fill(
      stage,
      largePicture(picture),
      index > 0 && iconButton("left", "Previous", () => step(-1)),
      index + 1 < pictures.length && iconButton("right", "Next", () => step(1)),
    );
    const { Name, ...details } = { Score: picture.score?.toFixed(2), ...facts(picture), Quality: picture.flaws?.length && flawWords(picture.flaws) };
    const actions = h(".stack", {}, isUsable(picture) && fileActions(picture), moreActions(picture));
    fill(side, factList(Object.entries(details).filter(([, value]) => value)), isUsable(picture) && palette(picture), actions);
  }
  onKeys(dialog, { ArrowLeft: () => step(-1), ArrowRight: () => step(1), b: () => isUsable(pictures[index]) && addToBoard(pictures[index]) });
  show(index);
}
