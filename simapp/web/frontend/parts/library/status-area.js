// Parts of the Library view that follow the polled status.

/** @import { Content, Status } from "../../types.js" */

import { onStatus } from "../status.js";
import { fill, h } from "../ui/dom.js";

/**
 * Create an area that is redrawn only when its part of the status changes, so that a poll costs no click or focus.
 * @param {(status: Status) => unknown} watched Gives the part of the status that the area depends on.
 * @param {(status: Status) => Content | Promise<Content>} draw
 */
export function statusArea(watched, draw) {
  const element = h("div");
  /** @type {string | undefined} */
  let shown;
  onStatus(async (status) => {
    const latest = JSON.stringify(watched(status));
    if (latest === shown) return;
    shown = latest;
    fill(element, await draw(status));
  });
  return element;
}
