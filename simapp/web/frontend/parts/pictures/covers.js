// A theme or a board, shown as a mosaic of its pictures.
import { pictureUrl } from "../api.js";
import { h, icon } from "../ui/dom.js";
import { counted } from "../wording.js";

export function cover(name, count, pictures, open) {
  const shown = pictures.length === 4 ? pictures.slice(0, 3) : pictures;
  const images = shown.map((picture) => h("img", { src: pictureUrl(picture, "thumbnail"), alt: "", loading: "lazy" }));
  const mosaic = h(".mosaic", { "data-count": images.length }, images.length ? images : icon("board"));
  return h("button.cover", { type: "button", onclick: open }, mosaic, h("b", {}, name), h("span.help", {}, counted(count, "picture")));
}
