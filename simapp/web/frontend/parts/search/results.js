// Running a search and showing what comes of it, with the slider that sets the threshold.

/** @import { Content, Picture, Query, SearchResponse } from "../../types.js" */

import { get, latestOnly, post } from "../api.js";
import { browsingTile } from "../pictures/preview.js";
import { withUploads } from "../pictures/uploads.js";
import { allSaved } from "../review/verdicts.js";
import { currentStatus, emptyLibraryState } from "../status.js";
import { button, emptyState } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { pagedGrid } from "../ui/lazy-lists.js";
import { coverageNotice, partNotice } from "./notices.js";
import {
  countRefinements,
  isEmptyQuery,
  isInside,
  isMixed,
  needsSemanticLevel,
  SUBTRACTED_WEIGHT,
  searchRequest,
} from "./query.js";
import { resultBands } from "./result-tiles.js";

// From this many files, a first screen of results comes ahead of the re-ranked whole.
const LARGE_LIBRARY_FILES = 20_000;

/**
 * Name the scale on which a query is scored. Each scale has a threshold of its own.
 * @param {Query} query
 */
function scaleName(query) {
  const { terms, level } = query;
  if (isInside(query)) return "inside";
  if (!terms.length) return "colours";
  return terms[0].text ? `words ${currentStatus().model.active}` : level;
}

/**
 * Show the newest pictures of the library, as an empty query does.
 * @param {(picture: Picture) => void} onPick
 */
function wholeLibrary(onPick) {
  const grid = pagedGrid(
    (offset) => get("/api/files", { query: { offset } }),
    (pictures, index) => browsingTile(pictures, index, () => onPick(pictures[index])),
  );
  return [h("h3.band", {}, "Your library", h("span.help", {}, "Pick a picture to search with")), grid];
}

/**
 * Create the area for results, and the threshold slider that belongs to it.
 * @param {() => Query} currentQuery
 * @param {(change: Partial<Query>) => void} changeQuery
 */
export function searchResults(currentQuery, changeQuery) {
  /** @type {Map<string, number>} */
  const thresholdsByScale = new Map();
  const notices = h(".stack");
  const found = h("div");
  const progress = coverageNotice(stopOrGoOn);
  const element = h(".results", {}, progress.element, notices, found);
  /** @type {SearchResponse["scale"]["bands"]} */
  let bands = [];
  // A search inside pictures answers many times. Its tiles are only drawn again when they differ.
  let shownInside = "";
  let isStopped = false;
  const slider = h("input", { type: "range", step: 0.005, "aria-label": "Threshold" });
  const sliderValue = h("output");
  const thresholdControl = h("label.threshold", {}, "Looser", slider, "Stricter", sliderValue);
  const runSearch = latestOnly(fetchResults, showResponse, (message) =>
    show(emptyState("search", "Cannot search", message)),
  );

  /** @param {boolean} isFirstStage Whether to ask for a first screen at once, without re-ranking. */
  async function fetchResults(isFirstStage) {
    const query = currentQuery();
    if (isEmptyQuery(query)) return null;
    const threshold = isMixed(query.terms) ? null : thresholdsByScale.get(scaleName(query));
    const body = { ...searchRequest(query), threshold, first_stage: isFirstStage };
    const pictures = query.terms.flatMap((term) => term.picture ?? []);
    await allSaved();
    const response = await withUploads(pictures, () => post("/api/search", { body }));
    return { ...response, isFirstStage };
  }

  /** @param {Content[]} content */
  function show(...content) {
    element.removeAttribute("aria-busy");
    shownInside = "";
    progress.show(null, false);
    fill(notices);
    fill(found, content);
  }

  /** @param {(SearchResponse & { isFirstStage: boolean }) | null} response Null for an empty query. */
  function showResponse(response) {
    thresholdControl.hidden = !response?.scale.has_threshold;
    if (!response) {
      show(emptyLibraryState() ?? wholeLibrary((picture) => changeQuery({ terms: [{ picture, weight: 1 }] })));
      return;
    }
    if (response.isFirstStage) runSearch(false);
    showScale(response.scale);
    const { results, coverage } = response;
    const isPartial = coverage !== null && coverage[0] < coverage[1];
    const signature = coverage && results.length ? results.map((result) => result.id).join() : "";
    if (!signature || signature !== shownInside) {
      if (results.length) show(resultBands(results, searchContext()));
      else show(!isPartial && (emptyLibraryState() ?? nothingNear(response.scale.lowest)));
    }
    shownInside = signature;
    fill(notices, noticesOf(response));
    progress.show(coverage, !isStopped);
    if (isPartial && !isStopped) runSearch(false);
  }

  function stopOrGoOn() {
    isStopped = !isStopped;
    if (!isStopped) runSearch(false);
  }

  /** @param {SearchResponse} response */
  function noticesOf({ notes, part }) {
    const [term] = currentQuery().terms;
    return notes.map((note, index) => {
      if (index > 0 || !part || !term.picture) return h("p.card.notice", { role: "status" }, note);
      const [left, top] = term.box ?? [0, 0];
      const [x, y, width, height] = part;
      return partNotice(term.picture, [left + x, top + y, width, height], note, () => changeQuery({ whole: true }));
    });
  }

  /** @param {SearchResponse["scale"]} scale */
  function showScale(scale) {
    bands = scale.has_threshold ? scale.bands : [];
    slider.min = String(scale.lowest);
    slider.max = String(scale.highest);
    slider.value = String(thresholdsByScale.get(scaleName(currentQuery())) ?? scale.threshold);
    showSliderValue();
  }

  /** Name the weakest band that the threshold lets through. The number is a detail. */
  function showSliderValue() {
    const threshold = Number(slider.value);
    const [, name] = bands.find(([start]) => threshold >= start) ?? [0, "Far"];
    sliderValue.value = name;
    thresholdControl.title = `Scores from ${threshold.toFixed(2)} are shown`;
    slider.setAttribute("aria-valuetext", name);
  }

  function searchContext() {
    const { terms, level } = currentQuery();
    const isOfWholePictures = terms.length === 1 && !terms[0].box && !isInside(currentQuery());
    const queryPicture = isOfWholePictures ? terms[0].picture : undefined;
    return { queryPicture, level: isInside(currentQuery()) ? "pixel" : level, isScored: terms.length > 0, addFeedback };
  }

  /** @param {number} lowestThreshold */
  function nothingNear(lowestThreshold) {
    const canLoosen = !thresholdControl.hidden && Number(slider.value) > lowestThreshold;
    const loosen = canLoosen && button("Show the nearest anyway", () => setThreshold(lowestThreshold));
    if (isInside(currentQuery())) {
      return emptyState("search", "Not found", "No picture contains it as surely as the slider asks.", loosen);
    }
    const text = countRefinements(currentQuery().refinements)
      ? "No picture that passes the filters comes close."
      : "No picture in your library comes close at this level.";
    return emptyState("search", "Nothing is near", text, loosen);
  }

  /**
   * @param {Picture} picture
   * @param {boolean} isMore
   */
  function addFeedback(picture, isMore) {
    const others = currentQuery().terms.filter((term) => term.picture?.sha !== picture.sha);
    changeQuery({ terms: [...others, { picture, weight: isMore ? 1 : SUBTRACTED_WEIGHT }] });
  }

  /** @param {number} threshold */
  function setThreshold(threshold) {
    thresholdsByScale.set(scaleName(currentQuery()), threshold);
    search();
  }

  /** Search for the current query. */
  function search() {
    const query = currentQuery();
    if (needsSemanticLevel(query.terms) && query.level !== "semantic") {
      thresholdControl.hidden = true;
      const text = "Words search by idea. Drop a picture here to find its copies or its object.";
      const byIdea = button("Search by idea", () => changeQuery({ level: "semantic" }), "primary");
      show(emptyState("search", "This level needs a picture", text, byIdea));
      return;
    }
    element.toggleAttribute("aria-busy", !isEmptyQuery(query));
    isStopped = false;
    shownInside = "";
    runSearch(currentStatus().files >= LARGE_LIBRARY_FILES && query.level !== "pixel" && !isInside(query));
  }

  /** Fill in an empty page as the scan goes on. Results that the user is looking at are left alone. */
  function refreshIfIdle() {
    const isAtTopOfLibrary = isEmptyQuery(currentQuery()) && !scrollY;
    if (element.querySelector(".empty") || isAtTopOfLibrary) search();
  }

  slider.addEventListener("input", showSliderValue);
  slider.addEventListener("change", () => setThreshold(Number(slider.value)));
  return { element, thresholdControl, search, refreshIfIdle };
}
