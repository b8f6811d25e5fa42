// One run through a queue of pairs. Every key acts on the first of `waiting` at once, so no key waits for the server.
import { notify } from "../ui/navigation.js";
import { allSaved, judge } from "./verdicts.js";

const REFILL_BELOW = 10;
const PACE_OVER = 20;

export class Run {
  waiting = [];
  done = [];
  typedAhead = [];
  loading = false;
  exhausted = false;

  // `fetchPairs` is told the keys of the pairs that are waiting and of those that are done.
  constructor(level, fetchPairs, onchange) {
    Object.assign(this, { level, fetchPairs, onchange });
  }

  get judged() {
    return this.done.filter((step) => step.takeBack);
  }

  get perMinute() {
    const recent = this.judged.slice(-PACE_OVER);
    return recent.length > 2 ? Math.round((60000 * (recent.length - 1)) / Math.max(1, recent.at(-1).time - recent[0].time)) : null;
  }

  answer(given) {
    if (!this.waiting.length) return this.loading && this.done.length && this.typedAhead.push(given);
    const pair = this.waiting.shift();
    const options = { origin: pair.origin, onrefused: () => this.askAgain(step) };
    const step = { pair, time: Date.now(), takeBack: given && judge(pair.a, pair.b, this.level, given, options) };
    this.done.push(step);
    if (this.waiting.length < REFILL_BELOW && !(this.exhausted && this.waiting.length)) this.refill();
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
      await allSaved();
      const pairs = await this.fetchPairs(this.waiting.map((pair) => pair.key), this.done.map((step) => step.pair.key));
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
