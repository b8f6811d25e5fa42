// The Status page of the Library view: what each level holds, and how the latest searches went.

/** @import { Health } from "../../types.js" */

import { get } from "../api.js";
import { entriesOf } from "../helpers.js";
import { chart, countAxis } from "../ui/chart.js";
import { section, table } from "../ui/controls.js";
import { h, svg } from "../ui/dom.js";
import { LEVELS } from "../wording.js";

/** @type {Record<string, string>} */
const QUERY_KINDS = {
  pixel: LEVELS.pixel.title,
  instance: LEVELS.instance.title,
  semantic: LEVELS.semantic.title,
  words: "Words",
  mixed: "Mixed",
};

/** @param {number} count */
function formatCount(count) {
  return count.toLocaleString();
}

/**
 * Draw a histogram of the best score of each search.
 * @param {string} kind
 * @param {number[]} counts In equal bins from 0 to 1.
 */
function topScoreHistogram(kind, counts) {
  return chart(
    `${QUERY_KINDS[kind]}: the best score of each search`,
    { min: 0, max: 1, format: (score) => score.toFixed(1) },
    countAxis(counts, formatCount),
    (x, y) =>
      counts.map((count, bin) => {
        const left = x(bin / counts.length);
        const right = x((bin + 1) / counts.length);
        return svg("rect", {
          class: "bar",
          x: left + 1,
          width: right - left - 2,
          y: y(count),
          height: y(0) - y(count),
        });
      }),
  );
}

/** @param {Health} health */
function levelsCard({ levels, backlog, device }) {
  const rows = entriesOf(LEVELS).map(([level, { title }]) => {
    const { ready, waiting, index } = levels[level];
    return [title, formatCount(ready), formatCount(waiting), index ?? "not loaded yet"];
  });
  const backlogText = [
    `Waiting to be checked for copies: ${formatCount(backlog.copies)}.`,
    `For colours and quality: ${formatCount(backlog.traits)}.`,
  ].join(" ");
  const content = [table(["Level", "Ready", "Waiting", "Index"], rows), h("p.help.below", {}, backlogText)];
  return section("Levels", device && `The models run on ${device}`, null, content);
}

/** @param {Health} health */
function searchesCard({ searches }) {
  const help = "The latest thousand of each kind, since the app started";
  const kinds = Object.entries(searches);
  if (!kinds.length) return section("Searches", help, null, h("p.help", {}, "None yet."));
  const rows = kinds.map(([kind, readings]) => {
    const times = Object.values(readings.milliseconds).map((time) => `${Math.round(time)} ms`);
    return [QUERY_KINDS[kind], formatCount(readings.searches), ...times];
  });
  const timeTable = table(["Query", "Searches", "Median", "95th percentile", "99th percentile"], rows);
  const histograms = kinds.map(([kind, readings]) => topScoreHistogram(kind, readings.top_scores));
  return section("Searches", help, null, timeTable, h(".two", {}, histograms));
}

/** Fetch the state of the indexes and the statistics of searches, and give the cards that show them. */
export async function healthCards() {
  const health = await get("/api/health");
  return [levelsCard(health), searchesCard(health)];
}
