// The status view: what each level holds, and how the latest searches went.
import { get } from "../api.js";
import { chart } from "../ui/chart.js";
import { h, section, svg, table } from "../ui/dom.js";
import { LEVELS } from "../wording.js";

const kindName = (kind) => LEVELS[kind]?.title ?? { words: "Words", mixed: "Mixed" }[kind];
const number = (value) => value.toLocaleString();

function topScores([kind, { top_scores: counts }]) {
  const bars = (across, up) =>
    counts.map((count, index) => {
      const [left, right] = [index, index + 1].map((edge) => across(edge / counts.length));
      return svg("rect", { class: "bar", x: left + 1, width: right - left - 2, y: up(count), height: up(0) - up(count) });
    });
  return chart(`${kindName(kind)}: the best score of each search`, [0, 1, (x) => x.toFixed(1)], [0, 2 * Math.ceil(Math.max(...counts) / 2), number], bars);
}

export async function healthCards() {
  const { levels, backlog, searches, device } = await get("health");
  const rows = Object.entries(levels).map(([level, { ready, waiting, index }]) => [LEVELS[level].title, number(ready), number(waiting), index ?? "not loaded yet"]);
  const waiting = `Waiting to be checked for copies: ${number(backlog.copies)}. For colours and quality: ${number(backlog.traits)}.`;
  const kinds = Object.entries(searches);
  const times = kinds.map(([kind, each]) => [kindName(kind), number(each.searches), ...Object.values(each.milliseconds).map((ms) => `${Math.round(ms)} ms`)]);
  const latest = kinds.length > 0 && [table(["Query", "Searches", "Median", "95th percentile", "99th percentile"], times), h(".two", {}, kinds.map(topScores))];
  return [
    section("Levels", device && `The models run on ${device}`, null, table(["Level", "Ready", "Waiting", "Index"], rows), h("p.help.below", {}, waiting)),
    section("Searches", "The latest thousand of each kind, since the app started", null, latest || h("p.help", {}, "None yet.")),
  ];
}
