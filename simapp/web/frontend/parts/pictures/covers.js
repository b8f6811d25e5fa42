// The cover of a theme or a board: a mosaic of its pictures.

/** @import { Picture } from "../../types.js" */

import { pictureUrl } from "../api.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { pluralise } from "../wording.js";

/**
 * Create a cover, which is a button that opens its theme or board.
 * @param {string} name
 * @param {number} count How many pictures there are in all.
 * @param {Picture[]} pictures Up to five of them.
 * @param {() => unknown} open
 */
export function cover(name, count, pictures, open) {
  const shown = pictures.length === 4 ? pictures.slice(0, 3) : pictures; // four would leave a hole in the mosaic
  const images = shown.map((picture) => h("img", { src: pictureUrl(picture, "thumbnail"), alt: "", loading: "lazy" }));
  const mosaic = h(".mosaic", { "data-count": images.length }, images.length ? images : icon("board"));
  const caption = [h("b", {}, name), h("span.help", {}, pluralise(count, "picture"))];
  return h("button.cover", { type: "button", onclick: open }, mosaic, caption);
}
