// What the views share: moving between tabs, keys, dialogs and notices.
import { button, fill, h, iconButton } from "./dom.js";
import { counted } from "../wording.js";

const shell = () => document.getElementById("simapp");
const handedOver = new Map();
const scrolled = {};

export function goTo(view, payload) {
  document.querySelectorAll("dialog[open]").forEach((each) => each.close());
  if (payload) handedOver.set(view, payload), delete scrolled[view];
  shell().querySelector(`[role=tab][data-tab-id=${view}]`).click();
  document.dispatchEvent(new Event(`handed-to-${view}`));
}

// A tab runs no script until it is opened, so what it is handed waits here.
export function receive(view, use) {
  const deliver = () => {
    const payload = handedOver.get(view);
    if (handedOver.delete(view)) use(payload);
  };
  document.addEventListener(`handed-to-${view}`, deliver);
  deliver();
}

export const searchWith = (picture) => goTo("search", { terms: [{ picture, weight: 1 }] });

export const isShown = (root) => root.isConnected && root.offsetParent !== null;

export function whenShown(root, run) {
  let shown = false;
  new ResizeObserver(() => {
    if (shown !== isShown(root) && (shown = !shown)) run();
  }).observe(root);
}

export const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox])");

// Keys go to the topmost dialog, or else to the view on screen, and never out of a text box.
export function onKeys(root, actions) {
  const listener = (event) => {
    const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const pressing = event.key === "Enter" && event.target.matches("a, summary, button:focus-visible:not([aria-selected=true])");
    if (!action || isTyping(event) || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (dialog ? dialog !== root : !isShown(root)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    event.target.blur?.(); // or Space would also press the button that was last clicked
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  };
  document.addEventListener("keydown", listener, true);
  root.addEventListener("close", () => document.removeEventListener("keydown", listener, true));
}

export function openDialog(kind, title, ...content) {
  const heading = h("h2", {}, title);
  const dialog = h(`dialog.${kind}`, { "aria-label": title, tabindex: -1, onclose: () => dialog.remove() });
  fill(dialog, h("header", {}, heading, iconButton("no", "Close", () => dialog.close())), content);
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  dialog.retitle = (text) => fill(heading, text);
  shell().append(dialog);
  dialog.showModal();
  dialog.focus();
  return dialog;
}

export function ask(title, text, action, kind = "primary") {
  return new Promise((resolve) => {
    const yes = button(action, () => dialog.close("yes"), kind);
    const dialog = openDialog("small", title, h("p", {}, text), h("footer", {}, button("Cancel", () => dialog.close()), yes));
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

export function notify(text, action = null) {
  document.querySelector(".toast")?.remove();
  const toast = h(".toast", { role: "status", popover: "manual" }, text, action);
  toast.addEventListener("click", () => toast.remove());
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? shell()).append(toast); // behind a dialog, it could not be pressed
  toast.showPopover();
  setTimeout(() => toast.remove(), action ? 12000 : 6000);
}

export async function copy(text, what) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => notify(`Copied ${what}.`));
  // Over plain HTTP on a network, the browser keeps its clipboard to itself.
  const field = h("input", { type: "text", readonly: true, value: text, "aria-label": what });
  openDialog("small", `Copy ${what}`, h(".row", {}, field));
  field.select();
}

export function showRefused(title, refused) {
  if (!refused.length) return;
  const rows = refused.slice(0, 200).map((each) => h("li", { title: each.folder }, h("b", {}, each.name), `: ${each.reason}`));
  openDialog("small", `${counted(refused.length, "file")} ${title}`, h("ul.reasons", {}, rows));
}

// Each tab keeps its own place on the page.
addEventListener(
  "click",
  ({ target }) => {
    const [from, to] = [shell()?.querySelector("[role=tab][aria-selected=true]"), target.closest?.("[role=tab]")];
    if (!from || !to || from === to) return;
    scrolled[from.dataset.tabId] = scrollY;
    requestAnimationFrame(() => scrollTo(0, scrolled[to.dataset.tabId] ?? 0));
  },
  true,
);

// A control that was used with the mouse gives the keys back to the view.
let byMouse = false;
addEventListener("pointerdown", () => (byMouse = true), true);
addEventListener("keydown", () => (byMouse = false), true);
addEventListener("click", (event) => byMouse && event.target.closest("button")?.blur());
addEventListener("change", (event) => byMouse && event.target.matches("select") && event.target.blur());
addEventListener("unhandledrejection", (event) => notify(event.reason?.message ?? String(event.reason)));
