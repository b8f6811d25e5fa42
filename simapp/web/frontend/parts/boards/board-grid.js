// The pictures of an open board, which can be reordered and taken off.

/** @import { Board, Picture } from "../../types.js" */

import { post, remove } from "../api.js";
import { openPreview } from "../pictures/preview.js";
import { badge, tile } from "../pictures/tile.js";
import { button, iconButton } from "../ui/controls.js";
import { notify } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/**
 * Create the grid of a board's pictures.
 * @param {Board} board
 * @param {HTMLElement} root The view, in which a moved tile is found again after a reload.
 * @param {() => Promise<void>} reload
 */
export function boardGrid(board, root, reload) {
  /** @type {Picture[]} */
  const pictures = board.pictures;
  const path = { board_id: board.id };
  /** @type {Picture | null} */
  let dragged = null;

  /**
   * @param {Picture} picture
   * @param {number} position
   */
  async function putAt(picture, position) {
    await post("/api/boards/{board_id}/pictures", { path, body: { pictures: [picture.sha], position } });
    await reload();
  }

  /** @param {number} index */
  async function takeOff(index) {
    const picture = pictures[index];
    await remove("/api/boards/{board_id}/pictures/{sha256}", { path: { ...path, sha256: picture.sha } });
    await reload();
    const undo = button("Undo", () => putAt(picture, index), "quiet");
    notify(`Took ${picture.name} off the board.`, undo);
  }

  /**
   * Create a button that moves a picture by one place. The focus follows, so that it can be pressed again.
   * @param {"left" | "right"} arrow
   * @param {string} label
   * @param {number} from
   * @param {number} to
   */
  function moveButton(arrow, label, from, to) {
    if (!pictures[to]) return null;
    return iconButton(arrow, label, async () => {
      await putAt(pictures[from], to);
      const sameButton = root.querySelectorAll(".tile")[to]?.querySelector(`[aria-label="${label}"]`);
      if (sameButton instanceof HTMLElement) sameButton.focus();
    });
  }

  /**
   * @param {HTMLElement} element
   * @param {number} index
   */
  function makeDraggable(element, index) {
    element.querySelector(".photo")?.setAttribute("draggable", "true");
    element.addEventListener("dragstart", () => {
      dragged = pictures[index];
    });
    element.addEventListener("dragend", () => {
      dragged = null;
    });
    element.addEventListener("dragover", (event) => {
      if (dragged) event.preventDefault();
    });
    element.addEventListener("drop", (event) => {
      if (!dragged) return;
      event.preventDefault();
      putAt(dragged, index);
    });
  }

  const tiles = pictures.map((picture, index) => {
    const element = tile(picture, {
      open: () => openPreview(pictures, index),
      corner: !picture.id && badge("Not in the library"),
      actions: [
        moveButton("left", "Move earlier", index, index - 1),
        moveButton("right", "Move later", index, index + 1),
        h(".spacer"),
        iconButton("no", "Take off the board", () => takeOff(index)),
      ],
    });
    makeDraggable(element, index);
    return element;
  });
  return h(".grid.large", {}, tiles);
}
