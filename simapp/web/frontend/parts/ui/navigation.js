// Moving between the tabs, handing something from one view to another, and knowing which view is on screen.

/** @import { Payloads, Picture } from "../../types.js" */

import { appRoot } from "./dom.js";

/**
 * A tab runs no script until it is opened, so what it is handed waits here.
 * @type {Partial<Payloads>}
 */
const pendingPayloads = {};
/** @type {Map<string | undefined, number>} */
const scrollPositions = new Map();

/**
 * Close any dialogs and open a view's tab.
 * @template {keyof Payloads} View
 * @param {View} view
 * @param {Payloads[View]} [payload] What the view should show. It takes this with `receive`.
 */
export function goTo(view, payload) {
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.open) dialog.close();
  }
  if (payload) {
    pendingPayloads[view] = payload;
    scrollPositions.delete(view);
  }
  const tab = /** @type {HTMLElement} */ (appRoot().querySelector(`[role=tab][data-tab-id=${view}]`));
  tab.click();
  document.dispatchEvent(new Event(`handed-to-${view}`));
}

/**
 * Call a function with each payload that `goTo` hands to a view, including one that is already waiting.
 * @template {keyof Payloads} View
 * @param {View} view
 * @param {(payload: Payloads[View]) => void} listener
 */
export function receive(view, listener) {
  function deliver() {
    const payload = pendingPayloads[view];
    if (payload === undefined) return;
    delete pendingPayloads[view];
    listener(payload);
  }
  document.addEventListener(`handed-to-${view}`, deliver);
  deliver();
}

/**
 * Open the Search view with one picture as the query.
 * @param {Picture} picture
 */
export function searchWith(picture) {
  goTo("search", { terms: [{ picture, weight: 1 }] });
}

/**
 * Say whether an element is in the page and not hidden.
 * @param {HTMLElement} element
 */
export function isShown(element) {
  return element.isConnected && element.offsetParent !== null;
}

/**
 * Call a function each time that a view appears.
 * @param {HTMLElement} root
 * @param {() => void} listener
 */
export function whenShown(root, listener) {
  let wasShown = false;
  const observer = new ResizeObserver(() => {
    if (wasShown === isShown(root)) return;
    wasShown = !wasShown;
    if (wasShown) listener();
  });
  observer.observe(root);
}

/**
 * On a click on a tab, save the scroll position of the tab that is left and restore that of the new one.
 * @param {MouseEvent} event
 */
function swapScrollPositions({ target }) {
  const from = document.querySelector("#simapp [role=tab][aria-selected=true]");
  const to = target instanceof Element ? target.closest("[role=tab]") : null;
  if (!(from instanceof HTMLElement && to instanceof HTMLElement) || from === to) return;
  scrollPositions.set(from.dataset.tabId, scrollY);
  requestAnimationFrame(() => scrollTo(0, scrollPositions.get(to.dataset.tabId) ?? 0));
}

addEventListener("click", swapScrollPositions, { capture: true });
