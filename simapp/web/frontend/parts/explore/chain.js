// Chains: pick two pictures, and see a path of similar pictures from one to the other.

/** @import { ChainStep, Picture } from "../../types.js" */

import { get, latestOnly, post } from "../api.js";
import { browsingTile } from "../pictures/preview.js";
import { smallPicture, tile } from "../pictures/tile.js";
import { button, emptyState, form, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { pagedGrid } from "../ui/lazy-lists.js";

const MAX_SEARCH_RESULTS = 60;
const HELP = "Pick two pictures, and see the way between them through your library, in small steps.";

/**
 * Fetch a page of pictures to pick from: those that match a text, or else the newest.
 * @param {string} text
 * @param {number} offset
 * @returns {Promise<{ pictures: Picture[], next: number | null }>}
 */
async function fetchCandidates(text, offset) {
  if (!text) return get("/api/files", { query: { offset } });
  const { results } = await post("/api/search", { body: { terms: [{ text }], k: MAX_SEARCH_RESULTS } });
  return { pictures: results, next: null };
}

/**
 * Open a dialog in which the user picks a picture of the library.
 * @param {string} title
 * @param {(picture: Picture) => unknown} onPick
 */
function pickPicture(title, onPick) {
  const placeholder = "Describe it, or pick from the newest";
  const words = h("input", { type: "text", "aria-label": "Words to find it by", placeholder });
  const list = h(".scroll.picker");

  /** @param {Picture} picture */
  function pick(picture) {
    dialog.close();
    onPick(picture);
  }

  function showCandidates() {
    const text = words.value.trim();
    const grid = pagedGrid(
      (offset) => fetchCandidates(text, offset),
      (pictures, index) => tile(pictures[index], { open: () => pick(pictures[index]) }),
    );
    fill(list, grid);
  }

  const dialog = openDialog("wide", title, form("row", showCandidates, words), list);
  showCandidates();
  words.focus();
}

/**
 * Create the button that shows one end of the chain, and changes it.
 * @param {string} label
 * @param {Picture | null} picture
 * @param {string} question
 * @param {(picture: Picture) => unknown} onPick
 */
function endButton(label, picture, question, onPick) {
  const content = picture ? [smallPicture(picture), `${label}: ${picture.name}`] : [icon("picture"), `${label}…`];
  return button(content, () => pickPicture(question, onPick), "end");
}

/**
 * Show the pictures of a chain, with the similarity of each to the one before.
 * @param {ChainStep[]} steps
 * @param {Picture} from
 * @param {Picture} to
 */
function chainList(steps, from, to) {
  // An end that is not a file of the library comes without one.
  const pictures = steps.map((step, index) => step.file ?? (index === 0 ? from : to));
  const items = steps.map(({ score }, index) => {
    const link = index > 0 && h(".link", { title: "How alike the two are" }, icon("right"), score?.toFixed(2));
    return h("li", {}, link, browsingTile(pictures, index));
  });
  return h("ol.chain", {}, items);
}

/**
 * @param {Picture} from
 * @param {Picture} to
 */
async function fetchChainList(from, to) {
  const steps = await get("/api/chain/{a}/{b}", { path: { a: from.sha, b: to.sha } });
  return chainList(steps, from, to);
}

/** Create the panel for chains. Its `addEnd` method takes a picture as the missing end, or starts a new chain. */
export function chainPanel() {
  /** @type {{ from: Picture | null, to: Picture | null }} */
  let ends = { from: null, to: null };
  const toolbar = h(".toolbar");
  const path = h("div");
  const load = latestOnly(
    fetchChainList,
    (list) => fill(path, list),
    (message) => fill(path, emptyState("chain", "No chain", message)),
  );

  /**
   * @param {Picture | null} from
   * @param {Picture | null} to
   */
  function show(from, to) {
    ends = { from, to };
    fill(
      toolbar,
      endButton("From", from, "Where does it start?", (picture) => show(picture, ends.to)),
      iconButton("swap", "Swap the ends", () => show(ends.to, ends.from)),
      endButton("To", to, "Where does it end?", (picture) => show(ends.from, picture)),
    );
    if (from && to) load(from, to);
    else fill(path, emptyState("chain", "From one picture to another", HELP));
  }

  /** @param {Picture} picture */
  function addEnd(picture) {
    if (ends.from && !ends.to) show(ends.from, picture);
    else show(picture, null);
  }

  show(null, null);
  return Object.assign(h("div", {}, toolbar, path), { addEnd });
}
