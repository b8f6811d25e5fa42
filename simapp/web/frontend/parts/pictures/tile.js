import { pictureUrl } from "../api.js";
import { h } from "../ui/dom.js";

// A picture in a row that keeps its shape. `corner` is always visible; `actions` show under the pointer or the focus.
export function tile(picture, { open, corner, actions, caption } = {}) {
  const shape = Math.min(2.2, Math.max(0.62, picture.width / picture.height));
  const image = h("img", { src: pictureUrl(picture, "thumbnail"), alt: picture.name, loading: "lazy", draggable: "false" });
  return h(
    "figure.tile",
    { style: `--shape: ${shape}`, "data-name": picture.name },
    h(
      ".frame",
      {},
      h("button.photo", { type: "button", title: picture.name, onclick: open }, image),
      corner && h(".corner", {}, corner),
      actions && h(".actions", {}, actions),
    ),
    caption && h("figcaption", {}, caption),
  );
}

export const badge = (text, kind = "plain") => h(`span.badge.${kind}`, {}, text);

export const smallPicture = (picture) => h("img.small-picture", { src: pictureUrl(picture, "thumbnail"), alt: "", loading: "lazy" });
