// The lines above the results: which part of the query was used, and how far a search inside pictures has come.

/** @import { Box, Picture, SearchResponse } from "../../types.js" */

import { pictureUrl } from "../api.js";
import { outline } from "../pictures/outline.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

/**
 * Show which part of the query was searched with, and offer the whole.
 * @param {Picture} picture
 * @param {Box} part
 * @param {string} note
 * @param {() => unknown} useWhole
 */
export function partNotice(picture, part, note, useWhole) {
  const image = h("img", { src: pictureUrl(picture, "thumbnail"), alt: "The query, with the part that was used" });
  const figure = h(".used-part", {}, image, outline(picture, part, "contain"));
  const text = h("span.spacer", {}, note);
  return h(".card.row.search-notice", { role: "status" }, figure, text, button("Use the whole picture", useWhole));
}

/**
 * Create the line that counts the pictures that have been looked into, with a button to stop or go on.
 * @param {() => unknown} toggle
 */
export function coverageNotice(toggle) {
  const bar = h("progress", { "aria-label": "Pictures searched" });
  const text = h("span.spacer");
  const action = button("Stop", toggle);
  const element = h(".card.row.search-notice", { hidden: true }, bar, text, action);

  /**
   * @param {SearchResponse["coverage"]} coverage The line is hidden unless that is partial.
   * @param {boolean} isRunning
   */
  function show(coverage, isRunning) {
    const [searched, total] = coverage ?? [0, 0];
    element.hidden = searched >= total;
    bar.max = total || 1;
    bar.value = searched;
    const counts = `${searched.toLocaleString()} of ${total.toLocaleString()} pictures`;
    fill(text, isRunning ? `Looked inside ${counts}. The first search takes longest.` : `Stopped after ${counts}.`);
    fill(action, isRunning ? "Stop" : "Go on");
  }

  return { element, show };
}
