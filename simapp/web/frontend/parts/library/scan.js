// What the Library view says of the scan: its progress at each level, the files that it skipped, and shifts in scores.

/** @import { Level, Refusal, Status } from "../../types.js" */

import { get, post, remove } from "../api.js";
import { entriesOf } from "../helpers.js";
import { refreshStatus } from "../status.js";
import { button, section } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { lazyList } from "../ui/lazy-lists.js";
import { levelHelp } from "../ui/level-picker.js";
import { formatStep, LEVELS, pluralise } from "../wording.js";
import { statusArea } from "./status-area.js";

const MAX_SUFFIXES_NAMED = 12;

/** @param {Status} status */
function scanButton({ step }) {
  if (step) return button("Cancel", () => remove("/api/scan").then(() => refreshStatus()));
  return button("Rescan", () => post("/api/scan").then(() => refreshStatus()));
}

/**
 * @param {Level} level
 * @param {Status["ready"]} ready
 */
function levelProgress(level, ready) {
  const { title } = LEVELS[level];
  const count = `${ready[level].toLocaleString()} of ${ready.pixel.toLocaleString()} different files`;
  return h(
    ".level-progress",
    {},
    h(".row", {}, h("b.spacer", {}, title), h("span.help", {}, count)),
    h("progress", { max: Math.max(1, ready.pixel), value: ready[level], "aria-label": title }),
    h("p.help", {}, levelHelp(level)),
  );
}

/** @param {Status} status */
function ignoredLine({ ignored }) {
  const counts = Object.entries(ignored).map(
    ([suffix, count]) => `${count.toLocaleString()} ${suffix || "without a suffix"}`,
  );
  const more = counts.length > MAX_SUFFIXES_NAMED ? " and more" : "";
  const text = `Passed over as no pictures or videos: ${counts.slice(0, MAX_SUFFIXES_NAMED).join(", ")}${more}.`;
  return counts.length > 0 && h("p.help.below", {}, text);
}

/** Create the Scan card, with a progress bar for each level. */
export function scanCard() {
  const action = statusArea(({ step }) => Boolean(step), scanButton);
  const activity = statusArea(
    ({ step, problem }) => [step, problem],
    ({ step, problem }) => (step ? formatStep(step) : problem),
  );
  const bars = statusArea(
    (status) => [status.ready, status.models_problem, Boolean(status.step)],
    ({ ready }) => entriesOf(LEVELS).map(([level]) => levelProgress(level, ready)),
  );
  return section(
    "Scan",
    activity,
    action,
    bars,
    statusArea((status) => status.ignored, ignoredLine),
  );
}

async function fetchShiftNotices() {
  const shifts = await get("/api/shifts");
  return entriesOf(LEVELS).map(
    ([level, { title }]) => shifts[level] && h("p.card.notice", {}, h("b", {}, `${title}: `), shifts[level]),
  );
}

/** Create the notices that a level's scores have shifted since its threshold was calibrated. A scan hides them. */
export function scoreShiftNotices() {
  return statusArea(
    ({ step, encoder }) => [Boolean(step), encoder],
    ({ step }) => (step ? null : fetchShiftNotices()),
  );
}

/** @param {Refusal} file */
function skippedRow({ name, reason, folder }) {
  return h("li", {}, h("b", {}, name), `: ${reason}`, h("span.help", {}, folder));
}

/** Create the card that lists the files that could not be read. It is empty if there are none. */
export function skippedCard() {
  return statusArea(
    ({ skipped, step }) => [skipped, Boolean(step)],
    async ({ skipped }) => {
      if (!skipped) return null;
      const list = lazyList(h("ul.reasons"), await get("/api/skipped"), skippedRow);
      return section("Skipped", pluralise(skipped, "file"), null, list);
    },
  );
}
