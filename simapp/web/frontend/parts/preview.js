// One picture, large, with its details. The arrow keys move through the list that it came from.
import { pictureUrl } from "./api.js";
import { button, fill, h, iconButton } from "./dom.js";
import { goTo, onKeys, openDialog } from "./shell.js";
import { facts } from "./words.js";

// The thumbnail stands behind the large picture until that has loaded.
export function largePicture(picture) {
  const style = `background-image: url(${pictureUrl(picture, "thumbnail")})`;
  return h("img.large-picture", { src: pictureUrl(picture, "preview"), alt: picture.name, style });
}

export function factList(entries, differs = () => false) {
  const rows = entries.map(([name, value]) => [h("dt", {}, name), h(differs(name) ? "dd.differs" : "dd", { title: value }, value || "–")]);
  return h("dl.facts", {}, rows);
}

export function openPreview(pictures, index, moreActions = () => []) {
  const stage = h(".stage");
  const side = h("aside");
  const dialog = openDialog("full.preview", "Preview", h(".preview-body", {}, stage, side));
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
    const { Name, ...details } = { Score: picture.score?.toFixed(2), ...facts(picture) };
    const more = picture.id && button("More like this", () => goTo("search", picture), "primary");
    fill(side, factList(Object.entries(details).filter(([, value]) => value)), h(".stack", {}, more, moreActions(picture)));
  }
  onKeys(dialog, { ArrowLeft: () => step(-1), ArrowRight: () => step(1) });
  show(index);
}
