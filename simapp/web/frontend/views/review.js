import { get, latestOnly, pictureUrl, post } from "../parts/api.js";
import { factsSideBySide, openCompare } from "../parts/pictures/compare.js";
import { button, choices, emptyState, fill, h } from "../parts/ui/dom.js";
import { levelHelp, levelPicker } from "../parts/ui/level-picker.js";
import { largePicture } from "../parts/pictures/preview.js";
import { Run } from "../parts/review/run.js";
import { notify, onKeys, whenShown } from "../parts/ui/navigation.js";
import { nothingYet, onScanStep, status } from "../parts/status.js";
import { badge } from "../parts/pictures/tile.js";
import { audit, history } from "../parts/review/verdict-list.js";
import { allSaved, labeler, onUnsaved, setLabeler } from "../parts/review/verdicts.js";
import { counted, LEVELS, relation } from "../parts/wording.js";

const PRELOADED = 3;
const FACTS = ["Name", "Folder", "Pixels", "Size", "Format", "Taken", "Modified"];
const MODES = { queue: "Queue", disputes: "Disagreements", history: "History", audit: "Audit" };
const LISTS = { history, audit };

async function disputedPairs(level, known) {
  const pairs = (await get(`labels/${level}/disputes`)).map((pair) => ({ ...pair, key: pair.a.sha + pair.b.sha, origin: "settled" }));
  return pairs.filter((pair) => !known.includes(pair.key));
}

export function mount(root) {
  const stage = h(".review-stage");
  const list = h(".review-list");
  const tally = h("span.help", { role: "status" });
  const guideline = h("p.help");
  const preloaded = new Map();
  let level = status.is_labeler && status.ready.instance ? "instance" : "pixel";
  let mode = "queue";
  let run;
  let team = null;
  let unsaved = 0;

  function preload(pairs) {
    const urls = pairs.flatMap(({ a, b }) => [a, b]).flatMap((each) => [pictureUrl(each, "thumbnail"), pictureUrl(each, "preview")]);
    for (const url of preloaded.keys()) if (!urls.includes(url)) preloaded.delete(url);
    for (const url of urls) if (!preloaded.has(url)) preloaded.set(url, h("img", { src: url }));
  }

  function showTally() {
    const { judged, perMinute } = run;
    const own = judged.length ? [counted(judged.length, "verdict"), unsaved ? `saving ${unsaved}` : "all saved", perMinute && `${perMinute} a minute`] : [];
    const waiting = team?.imported_waiting > 0 && `${counted(team.imported_waiting, "imported pair")} to go`;
    const total = team && `${counted(team.yes + team.no, "pair")} decided in all`;
    tally.textContent = [...own, total, waiting, team?.disputed > 0 && `${team.disputed} disputed`].filter(Boolean).join(" · ");
  }

  const loadTeam = latestOnly(
    () => get(`labels/${level}`),
    (answer) => ((team = answer), fill(guideline, team.guideline), showTally()),
    (error) => notify(error.message),
  );

  function draw() {
    showTally();
    const [pair] = run.waiting;
    if (pair && stage.dataset.pair === String(pair.key)) return;
    stage.dataset.pair = pair?.key ?? "";
    if (!pair) return fill(stage, !run.loading && (nothingYet() ?? finished()));
    const notes = pair.verdicts?.map((each) => `${each.labeler}: ${each.answer}`) ?? (pair.proof ? [relation(pair.proof)] : []);
    const question = h(".spacer", {}, h("h2", {}, `${LEVELS[level].title}?`, notes.map((note) => badge(note, "accent"))), guideline);
    const buttons = [
      button("Take back", keys.z, "quiet", "Z"),
      button("Skip", keys[" "], "quiet", "Space"),
      button("Unsure", keys.u, "plain", "U"),
      button("No", keys.n, "bad", "N"),
      button("Yes", keys.y, "good", "Y"),
    ];
    const side = (picture) => h("button.stage", { type: "button", title: "Compare (C)", onclick: keys.c }, largePicture(picture));
    const details = h(".two", {}, factsSideBySide(pair.a, pair.b, FACTS));
    fill(stage, h(".toolbar", {}, question, buttons), h(".two.pictures", {}, side(pair.a), side(pair.b)), details);
    preload(run.waiting.slice(0, 1 + PRELOADED));
  }

  function finished() {
    const skipped = run.done.length - run.judged.length;
    const again = skipped > 0 && button(`Show the ${skipped} skipped again`, start);
    const back = run.done.length > 0 && button("Take back", keys.z, "quiet", "Z");
    if (mode === "disputes") return emptyState("yes", "No disagreements", "Pairs that two labelers answer differently wait here.", again, back);
    if (!status.ready[level]) return emptyState("picture", "This level is not ready", levelHelp(level));
    return emptyState("yes", "Nothing left to review", "New pairs appear here when you add pictures.", again, back);
  }

  function fetchPairs(holding, passed) {
    loadTeam();
    if (mode === "disputes") return disputedPairs(level, [...holding, ...passed]);
    return post("review", { level, labeler: labeler(), holding, passed });
  }

  const loadList = latestOnly(
    async () => (await allSaved(), LISTS[mode]?.(level)),
    (content) => fill(list, content),
    (error) => notify(error.message),
  );

  function start() {
    const started = (run = new Run(level, fetchPairs, () => run === started && draw()));
    stage.hidden = mode in LISTS;
    fill(list, stage.hidden && h(".empty", {}, h("span.spinner")));
    loadList();
    if (stage.hidden) loadTeam();
    else run.refill();
    draw();
  }

  const keys = {
    y: () => run.answer("yes"),
    n: () => run.answer("no"),
    u: () => run.answer("unsure"),
    " ": () => run.answer(null),
    z: () => run.back(),
    c: () => run.waiting[0] && openCompare(run.waiting[0].a, run.waiting[0].b),
  };
  const rename = (event) => (setLabeler(event.target.value), event.target.blur(), start());
  const name = h("input.name", { type: "text", value: labeler(), placeholder: "Your name", "aria-label": "Your name", maxlength: 100, onchange: rename });
  const modes = choices("What to review", status.is_labeler ? { queue: MODES.queue, history: MODES.history } : MODES, mode, (chosen) => ((mode = chosen), start()));
  const catchUp = () => (stage.hidden ? loadList() : run.waiting.length ? loadTeam() : run.refill());

  root.classList.add("view", "review");
  fill(root, h(".toolbar", {}, levelPicker(level, (chosen) => ((level = chosen), start())), modes, name), stage, list, tally);
  if (status.is_labeler && !labeler()) notify("Type your name at the top right, or your verdicts are given as “guest”.");
  start();
  onKeys(root, keys);
  onUnsaved((count) => ((unsaved = count), showTally()));
  whenShown(root, catchUp);
  onScanStep(root, catchUp);
}
