import { pictureUrl, post } from "../parts/api.js";
import { factsSideBySide, openCompare } from "../parts/compare.js";
import { button, emptyState, fill, h } from "../parts/dom.js";
import { levelPicker } from "../parts/levels.js";
import { largePicture } from "../parts/preview.js";
import { notify, onKeys, whenShown } from "../parts/shell.js";
import { nothingYet, onScanStep } from "../parts/status.js";
import { badge } from "../parts/tile.js";
import { allSaved, judge, onUnsaved } from "../parts/verdicts.js";
import { counted, LEVELS, relation } from "../parts/words.js";

const REFILL_BELOW = 30;
const PRELOADED = 3;
const FACTS = ["Name", "Folder", "Pixels", "Size", "Format", "Taken", "Modified"];

// One level's pairs. Every key acts on the first of `waiting` at once, so no key waits for the server.
class Session {
  waiting = [];
  done = [];
  typedAhead = [];
  loading = false;
  exhausted = false;

  constructor(level, onchange) {
    Object.assign(this, { level, onchange });
  }

  answer(given) {
    if (this.typedAhead.length || !this.waiting.length) return this.loading && this.done.length && this.typedAhead.push(given);
    const pair = this.waiting.shift();
    const step = { pair, takeBack: given && judge(pair.a, pair.b, this.level, given, () => this.askAgain(step)) };
    this.done.push(step);
    if (this.waiting.length < REFILL_BELOW && !this.exhausted) this.refill();
    this.onchange();
  }

  back() {
    if (this.typedAhead.length) return this.typedAhead.pop();
    const step = this.done.pop();
    if (!step) return;
    step.takeBack?.();
    this.waiting.unshift(step.pair);
    this.onchange();
  }

  askAgain(step) {
    if (this.done.includes(step)) this.waiting.push(step.pair);
    this.done = this.done.filter((each) => each !== step);
    this.onchange();
  }

  async refill() {
    if (this.loading) return;
    this.loading = true;
    try {
      const known = () => [...this.waiting, ...this.done.map((step) => step.pair)].map((pair) => pair.key);
      await allSaved();
      const pairs = await post("review", { level: this.level, seen: known() });
      this.exhausted = !pairs.length;
      this.waiting.push(...pairs);
    } catch (error) {
      notify(error.message);
    }
    this.loading = false;
    this.typedAhead.splice(0).forEach((given) => this.answer(given));
    this.onchange();
  }
}

export function mount(root) {
  const stage = h(".review-stage");
  const tally = h("span.help", { role: "status" });
  const preloaded = new Map();
  let session;
  let unsaved = 0;

  function preload(pairs) {
    const urls = pairs.flatMap(({ a, b }) => [a, b]).flatMap((each) => [pictureUrl(each, "thumbnail"), pictureUrl(each, "preview")]);
    for (const url of preloaded.keys()) if (!urls.includes(url)) preloaded.delete(url);
    for (const url of urls) if (!preloaded.has(url)) preloaded.set(url, h("img", { src: url }));
  }

  function showTally() {
    const judged = session.done.filter((step) => step.takeBack).length;
    tally.textContent = judged ? `${counted(judged, "verdict")} · ${unsaved ? `saving ${unsaved}` : "all saved"}` : "";
  }

  function draw() {
    showTally();
    const [pair] = session.waiting;
    if (pair && stage.dataset.pair === String(pair.key)) return;
    stage.dataset.pair = pair?.key ?? "";
    if (!pair) return fill(stage, !session.loading && (nothingYet() ?? finished()));
    const question = h("h2", {}, `${LEVELS[session.level].title}?`, badge(pair.proof ? relation(pair.proof) : `Score ${pair.score.toFixed(2)}`, "accent"));
    const buttons = [
      button("Take back", keys.z, "quiet", "Z"),
      button("Compare", keys.c, "quiet", "C"),
      button("Skip", keys[" "], "plain", "Space"),
      button("No", keys.n, "bad", "N"),
      button("Yes", keys.y, "good", "Y"),
    ];
    const pictures = h(".two.pictures", {}, [pair.a, pair.b].map((each) => h(".stage", {}, largePicture(each))));
    fill(stage, h(".toolbar", {}, question, h(".spacer"), buttons), pictures, h(".two", {}, factsSideBySide(pair.a, pair.b, FACTS)));
    preload(session.waiting.slice(0, 1 + PRELOADED));
  }

  function finished() {
    const skipped = session.done.filter((step) => !step.takeBack).length;
    const again = skipped > 0 && button(`Show the ${skipped} skipped again`, () => start(session.level));
    const back = session.done.length > 0 && button("Take back", keys.z, "quiet", "Z");
    return emptyState("yes", "Nothing left to review", "New pairs appear here when you add pictures.", again, back);
  }

  function start(level) {
    session = new Session(level, draw);
    session.refill();
    draw();
  }

  const keys = {
    y: () => session.answer("yes"),
    n: () => session.answer("no"),
    " ": () => session.answer(null),
    z: () => session.back(),
    c: () => session.waiting[0] && openCompare(session.waiting[0].a, session.waiting[0].b),
  };
  const catchUp = () => session.waiting.length || session.refill();
  root.classList.add("view", "review");
  fill(root, h(".toolbar", {}, levelPicker("pixel", start), tally), stage);
  start("pixel");
  onKeys(root, keys);
  onUnsaved((count) => ((unsaved = count), showTally()));
  whenShown(root, catchUp);
  onScanStep(root, catchUp);
}
