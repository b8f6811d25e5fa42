// The parts of a query, each a chip with its weight.
import { pictureUrl } from "../api.js";
import { drawBox } from "./box.js";
import { h, icon, iconButton, select } from "../ui/dom.js";
import { smallPicture } from "../pictures/tile.js";

export const LESS = -0.5;
const WEIGHTS = [[3, "+3"], [2, "+2"], [1, "+1"], [0.5, "+½"], [LESS, "−½"], [-1, "−1"], [-2, "−2"]];

function boxedPicture({ picture, box }) {
  const [left, top, width, height] = box;
  const scale = 36 / Math.min(width, height);
  const [x, y] = [18 - (left + width / 2) * scale, 18 - (top + height / 2) * scale];
  const style = `background: url(${pictureUrl(picture, "thumbnail")}) ${x}px ${y}px / ${picture.width * scale}px no-repeat`;
  return h("span.small-picture", { style });
}

// `change` gets the term as it should now be, or null to remove it.
export function chip(term, change, isAlone) {
  const { picture, box } = term;
  const name = picture ? `${box ? "Part of " : ""}${picture.name}` : (term.text ?? term.board);
  const weight = select(`Weight of ${name}`, WEIGHTS, (value) => change({ ...term, weight: Number(value) }));
  weight.value = term.weight;
  const crop = () => drawBox(picture, box, (drawn) => change({ ...term, box: drawn }));
  return h(
    term.weight < 0 ? ".chip.subtracted" : ".chip",
    { title: name },
    picture ? (box ? boxedPicture(term) : smallPicture(picture)) : term.board && icon("board"),
    (isAlone || !picture) && h("span.chip-name", {}, name),
    !isAlone && weight,
    picture && iconButton("crop", `Search for a part of ${picture.name}`, crop),
    iconButton("no", `Remove ${name}`, () => change(null)),
  );
}
