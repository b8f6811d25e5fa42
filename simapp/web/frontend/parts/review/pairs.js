// The pairs of the Review view: fetching new and disputed ones, preloading their pictures, and showing one.

/** @import { Content, Level, ReviewPair } from "../../types.js" */

import { get, pictureUrl, post } from "../api.js";
import { factsSideBySide } from "../pictures/compare.js";
import { largePicture } from "../pictures/preview.js";
import { badge } from "../pictures/tile.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { formatRelation, LEVELS } from "../wording.js";
import { labelerName } from "./verdicts.js";

const FACTS_SHOWN = ["Name", "Folder", "Pixels", "Size", "Format", "Taken", "Modified"];

/** @typedef {Record<"yes" | "no" | "unsure" | "skip" | "takeBack" | "compare", () => unknown>} PairActions */

/** @type {Map<string, HTMLImageElement>} */
const preloadedImages = new Map();

/**
 * Give the keys by which the server knows the pairs of its queue. A disputed pair has only a key of the page's own.
 * @param {ReviewPair[]} pairs
 */
function serverKeys(pairs) {
  return pairs.map((pair) => pair.key).filter((key) => typeof key !== "string");
}

/**
 * Fetch the next pairs that need a verdict, leaving out those that the page holds or has passed.
 * @param {Level} level
 * @param {ReviewPair[]} waiting
 * @param {ReviewPair[]} done
 * @returns {Promise<ReviewPair[]>}
 */
export function fetchQuestions(level, waiting, done) {
  return post("/api/review", {
    body: { level, labeler: labelerName(), holding: serverKeys(waiting), passed: serverKeys(done) },
  });
}

/**
 * Fetch the pairs on which labelers disagree. A verdict on one of these settles it.
 * @param {Level} level
 * @param {ReviewPair[]} known Those to leave out.
 * @returns {Promise<ReviewPair[]>}
 */
export async function fetchDisputes(level, known) {
  const knownKeys = new Set(known.map((pair) => pair.key));
  const disputes = await get("/api/labels/{level}/disputes", { path: { level } });
  /** @type {ReviewPair[]} */
  const pairs = disputes.map((pair) => ({ ...pair, key: pair.a.sha + pair.b.sha, origin: "settled" }));
  return pairs.filter((pair) => !knownKeys.has(pair.key));
}

/**
 * Have the browser load the pictures of some pairs ahead of time, and let go of earlier ones.
 * @param {ReviewPair[]} pairs
 */
export function preloadPairs(pairs) {
  const pictures = pairs.flatMap(({ a, b }) => [a, b]);
  const urls = pictures.flatMap((picture) => [pictureUrl(picture, "thumbnail"), pictureUrl(picture, "preview")]);
  for (const url of preloadedImages.keys()) {
    if (!urls.includes(url)) preloadedImages.delete(url);
  }
  for (const url of urls) {
    if (!preloadedImages.has(url)) preloadedImages.set(url, h("img", { src: url }));
  }
}

/**
 * Say what is known of a pair: each labeler's answer if it is disputed, or else what the proof found.
 * @param {ReviewPair} pair
 */
function pairNotes({ verdicts, proof }) {
  if (verdicts) return verdicts.map(({ labeler, answer }) => `${labeler}: ${answer}`);
  return proof ? [formatRelation(proof)] : [];
}

/**
 * Show a pair with its question, the buttons that answer it, and the details of both pictures.
 * @param {ReviewPair} pair
 * @param {Level} level
 * @param {Content} guideline
 * @param {PairActions} actions
 */
export function pairQuestion(pair, level, guideline, actions) {
  const badges = pairNotes(pair).map((note) => badge(note, "accent"));
  const toolbar = h(
    ".toolbar",
    {},
    h(".spacer", {}, h("h2", {}, `${LEVELS[level].title}?`, badges), guideline),
    button("Take back", actions.takeBack, "quiet", "Z"),
    button("Skip", actions.skip, "quiet", "Space"),
    button("Unsure", actions.unsure, "plain", "U"),
    button("No", actions.no, "bad", "N"),
    button("Yes", actions.yes, "good", "Y"),
  );
  const pictures = [pair.a, pair.b].map((picture) =>
    h("button.stage", { type: "button", title: "Compare (C)", onclick: actions.compare }, largePicture(picture)),
  );
  return [toolbar, h(".two.pictures", {}, pictures), h(".two", {}, factsSideBySide(pair.a, pair.b, FACTS_SHOWN))];
}
