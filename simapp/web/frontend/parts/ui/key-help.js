// The list that ? opens.
import { h } from "./dom.js";
import { openDialog } from "./navigation.js";

export const CLEANUP_KEYS = { "↑ ↓": "group", "← →": "file", Space: "mark", K: "keep this one", C: "compare", Enter: "move the marked", Z: "undo" };
const KEYS = {
  Everywhere: { "?": "this list", Tab: "next control", Enter: "press it", Esc: "close a dialog" },
  Search: { "/": "type words", "Shift Enter": "keep the words as a chip", "Alt ←": "the last query" },
  "A large picture": { "← →": "the one before, or after", B: "add to a board" },
  Review: { Y: "yes", N: "no", U: "unsure", Space: "skip", Z: "take back", C: "compare" },
  "Clean up": CLEANUP_KEYS,
  Compare: { S: "side by side", F: "flip", D: "difference", 1: "actual size" },
};

export function showKeys() {
  if (document.querySelector("dialog.keys")) return;
  const list = (keys) => h("dl.facts", {}, Object.entries(keys).map(([key, meaning]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, meaning)]));
  openDialog("wide.keys", "Keys", h(".key-lists", {}, Object.entries(KEYS).map(([title, keys]) => h("section", {}, h("h3", {}, title), list(keys)))));
}
