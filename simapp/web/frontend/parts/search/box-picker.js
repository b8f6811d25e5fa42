// A dialog in which the user draws a box on a picture, by pointer or by keys, to search for that part.

/** @import { Box, Picture } from "../../types.js" */

import { pictureUrl } from "../api.js";
import { clamp } from "../helpers.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @typedef {{ left: number, top: number, width: number, height: number }} Region In fractions of the picture. */

// How far an arrow key moves or resizes the box, and the smallest side that it can have.
const STEP = 0.02;
const DEFAULT_REGION = { left: 0.25, top: 0.25, width: 0.5, height: 0.5 };
/** @type {Record<string, { x: number, y: number }>} */
const ARROW_MOVES = {
  ArrowLeft: { x: -STEP, y: 0 },
  ArrowRight: { x: STEP, y: 0 },
  ArrowUp: { x: 0, y: -STEP },
  ArrowDown: { x: 0, y: STEP },
};
const HELP = "Drag over the part to look for. Arrow keys move the box, and resize it with Shift.";

/**
 * @param {Box} box
 * @param {Picture} picture
 * @returns {Region}
 */
function toRegion([left, top, width, height], picture) {
  return {
    left: left / picture.width,
    top: top / picture.height,
    width: width / picture.width,
    height: height / picture.height,
  };
}

/**
 * @param {Region} region
 * @param {Picture} picture
 * @returns {Box}
 */
function toBox({ left, top, width, height }, picture) {
  return [
    Math.round(left * picture.width),
    Math.round(top * picture.height),
    Math.max(1, Math.round(width * picture.width)),
    Math.max(1, Math.round(height * picture.height)),
  ];
}

/**
 * Keep a region inside the picture, and large enough to see.
 * @param {Region} region
 * @returns {Region}
 */
function fitted(region) {
  const width = clamp(region.width, STEP, 1);
  const height = clamp(region.height, STEP, 1);
  return { left: clamp(region.left, 0, 1 - width), top: clamp(region.top, 0, 1 - height), width, height };
}

/**
 * Let the user choose a part of a picture.
 * @param {Picture} picture
 * @param {Box | null | undefined} box The part that is chosen now.
 * @param {(box: Box | null) => unknown} onChoose Gets null for the whole picture.
 */
export function pickBox(picture, box, onChoose) {
  let region = box ? toRegion(box, picture) : DEFAULT_REGION;
  /** @type {{ x: number, y: number } | null} */
  let dragStart = null;
  const frame = h(".box");
  const image = h("img", { src: pictureUrl(picture, "preview"), alt: picture.name, draggable: "false" });
  const style = `--shape: ${picture.width / picture.height}`;
  const area = h(".box-area", { tabindex: 0, "aria-label": "The box", style }, image, frame);

  /** @param {Region} wanted */
  function show(wanted) {
    region = fitted(wanted);
    for (const [name, fraction] of Object.entries(region)) frame.style.setProperty(name, `${100 * fraction}%`);
  }

  /** @param {PointerEvent} event */
  function positionOf({ clientX, clientY }) {
    const { left, top, width, height } = area.getBoundingClientRect();
    return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
  }

  /** @param {Box | null} chosen */
  function finish(chosen) {
    dialog.close();
    onChoose(chosen);
  }

  function accept() {
    finish(toBox(region, picture));
  }

  area.addEventListener("pointerdown", (event) => {
    dragStart = positionOf(event);
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointerup", () => {
    dragStart = null;
  });
  area.addEventListener("pointermove", (event) => {
    if (!dragStart) return;
    const { x, y } = positionOf(event);
    show({
      left: Math.min(x, dragStart.x),
      top: Math.min(y, dragStart.y),
      width: Math.abs(x - dragStart.x),
      height: Math.abs(y - dragStart.y),
    });
  });
  area.addEventListener("keydown", (event) => {
    const move = ARROW_MOVES[event.key];
    if (!move && event.key !== "Enter") return;
    event.preventDefault();
    if (!move) accept();
    else if (event.shiftKey) show({ ...region, width: region.width + move.x, height: region.height + move.y });
    else show({ ...region, left: region.left + move.x, top: region.top + move.y });
  });

  const useWhole = button("Use the whole picture", () => finish(null));
  const usePart = button("Search for this part", accept, "primary");
  const footer = h("footer", {}, h("span.help.spacer", {}, HELP), useWhole, usePart);
  const dialog = openDialog("wide", "Search for a part", area, footer);
  show(region);
  area.focus();
}
