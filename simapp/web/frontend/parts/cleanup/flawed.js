// Poor shots: blurred, badly exposed, tiny and blank pictures. Each may be the only copy, so only the user marks them.

/** @import { CleanupOutcome, Flaw, FlawedFile } from "../../types.js" */

import { get, post } from "../api.js";
import { entriesOf } from "../helpers.js";
import { unfinishedNotice } from "../pictures/group-card.js";
import { openPreview } from "../pictures/preview.js";
import { badge, fileCaption, tile } from "../pictures/tile.js";
import { button, emptyState, iconButton, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { pagedGrid } from "../ui/lazy-lists.js";
import { FLAWS, filesAndCompanions, formatFlaws, pluralise } from "../wording.js";
import { reviewPlan } from "./plan.js";

/** @type {[Flaw | undefined, string][]} */
const FLAW_OPTIONS = [[undefined, "Any flaw"], ...entriesOf(FLAWS)];

/**
 * Create the list of poor shots. Its `load` method fills it afresh, with nothing marked.
 * @param {(outcome: CleanupOutcome) => unknown} onApplied
 */
export function flawedPanel(onApplied) {
  /** @type {Flaw | undefined} */
  let flaw;
  /** @type {Map<number, FlawedFile>} */
  const marked = new Map();
  /** @type {Map<number, { file: FlawedFile, element: HTMLElement }>} */
  const tilesById = new Map();
  const count = h("span.help.spacer");
  const notice = h("div");
  const list = h("div");
  const moveButton = button("", moveMarked, "primary");

  function showTotals() {
    const companions = [...marked.values()].flatMap((file) => file.with);
    moveButton.textContent = `Move ${filesAndCompanions(marked.size, companions.length)} to the trash`;
    moveButton.disabled = !marked.size;
  }

  /**
   * @param {{ id: number }} file
   * @param {boolean} isMarked
   */
  function setMark({ id }, isMarked) {
    const shown = tilesById.get(id);
    if (!shown) return;
    if (isMarked) marked.set(id, shown.file);
    else marked.delete(id);
    shown.element.classList.toggle("marked", isMarked);
    showTotals();
  }

  async function moveMarked() {
    const body = { marked: [...marked.keys()] };
    const plan = await post("/api/cleanup/preview/{scope}", { path: { scope: "flawed" }, body });
    const outcome = await reviewPlan(plan, setMark);
    if (outcome) onApplied(outcome);
  }

  /**
   * @param {FlawedFile[]} files
   * @param {number} index
   */
  function flawedTile(files, index) {
    const file = files[index];
    const toggleMark = () => setMark(file, !marked.has(file.id));
    const element = tile(file, {
      open: () => openPreview(files, index),
      corner: badge(formatFlaws(file.flaws)),
      actions: !file.locked && [h(".spacer"), iconButton("trash", "Mark for the trash", toggleMark)],
      caption: fileCaption(file),
    });
    tilesById.set(file.id, { file, element });
    return element;
  }

  /** @param {number} offset */
  async function fetchPage(offset) {
    const { pictures, total, next, final } = await get("/api/cleanup/flawed", { query: { flaw, offset } });
    count.textContent = pluralise(total, "picture");
    const none =
      !total && final && emptyState("yes", "No poor shots", "None is blurred, badly exposed, tiny or blank.");
    fill(notice, unfinishedNotice(final, load), none);
    return { pictures, next };
  }

  function load() {
    marked.clear();
    tilesById.clear();
    showTotals();
    fill(list, pagedGrid(fetchPage, flawedTile, ".grid.small"));
  }

  const flawMenu = select("Flaw", FLAW_OPTIONS, (chosen) => {
    flaw = chosen;
    load();
  });
  const toolbar = h(".toolbar", {}, flawMenu, count, moveButton);
  return Object.assign(h("div", {}, toolbar, notice, list), { load });
}
