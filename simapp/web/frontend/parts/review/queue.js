// The queue of pairs that a labeler works through in the Review view.

/** @import { Answer, Level, ReviewPair } from "../../types.js" */

import { messageOf } from "../helpers.js";
import { notify } from "../ui/dialogs.js";
import { allSaved, saveVerdict } from "./verdicts.js";

// More pairs are fetched when fewer than these are waiting.
const MIN_WAITING_PAIRS = 10;
// The pace is measured over the latest verdicts, once there are a few.
const MIN_PACE_VERDICTS = 3;
const MAX_PACE_VERDICTS = 20;
const MINUTE_MS = 60_000;

/**
 * @typedef {object} DonePair
 * @property {ReviewPair} pair
 * @property {number} time When it was answered, in milliseconds.
 * @property {(() => void) | null} takeBack Null if the pair was skipped.
 */

/** The pairs of one sitting. Every answer acts on the first waiting pair at once, so no key waits for the server. */
export class ReviewQueue {
  /** @type {ReviewPair[]} */
  waiting = [];
  /** @type {DonePair[]} */
  done = [];
  /**
   * Answers that were typed while no pair was waiting. They go to the pairs that are being fetched.
   * @type {(Answer | null)[]}
   */
  typedAhead = [];
  isLoading = false;
  /** Whether the last fetch brought no pairs. */
  isExhausted = false;

  /**
   * @param {Level} level
   * @param {(waiting: ReviewPair[], done: ReviewPair[]) => Promise<ReviewPair[]>} fetchPairs Gives pairs not yet seen.
   * @param {() => void} onChange
   */
  constructor(level, fetchPairs, onChange) {
    this.level = level;
    this.fetchPairs = fetchPairs;
    this.onChange = onChange;
  }

  /** The pairs that were answered rather than skipped. */
  get judged() {
    return this.done.filter((entry) => entry.takeBack);
  }

  /** The labeler's recent pace, or null if there are too few verdicts to tell. */
  get verdictsPerMinute() {
    const recent = this.judged.slice(-MAX_PACE_VERDICTS);
    if (recent.length < MIN_PACE_VERDICTS) return null;
    const intervals = recent.length - 1;
    const elapsedMs = Math.max(1, recent[intervals].time - recent[0].time);
    return Math.round((MINUTE_MS * intervals) / elapsedMs);
  }

  /**
   * Answer the pair on screen, and go on to the next.
   * @param {Answer | null} answer Null skips the pair.
   */
  answer(answer) {
    const pair = this.waiting.shift();
    if (!pair) {
      if (this.isLoading && this.done.length) this.typedAhead.push(answer);
      return;
    }
    /** @type {DonePair} */
    const entry = { pair, time: Date.now(), takeBack: null };
    if (answer) {
      const options = { origin: pair.origin, onRefused: () => this.askAgain(entry) };
      entry.takeBack = saveVerdict(pair.a, pair.b, this.level, answer, options);
    }
    this.done.push(entry);
    const needsMore = this.isExhausted ? !this.waiting.length : this.waiting.length < MIN_WAITING_PAIRS;
    if (needsMore) this.refill();
    this.onChange();
  }

  /** Take back the last answer, and show its pair again. */
  back() {
    if (this.typedAhead.length) {
      this.typedAhead.pop();
      return;
    }
    const entry = this.done.pop();
    if (!entry) return;
    entry.takeBack?.();
    this.waiting.unshift(entry.pair);
    this.onChange();
  }

  /**
   * Put a pair whose verdict the server refused at the end of the queue.
   * @param {DonePair} entry
   */
  askAgain(entry) {
    if (this.done.includes(entry)) this.waiting.push(entry.pair);
    this.done = this.done.filter((other) => other !== entry);
    this.onChange();
  }

  /** Fetch more pairs, and give them any answers that were typed ahead. */
  async refill() {
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      await allSaved();
      const donePairs = this.done.map((entry) => entry.pair);
      const pairs = await this.fetchPairs([...this.waiting], donePairs);
      this.isExhausted = !pairs.length;
      this.waiting.push(...pairs);
    } catch (error) {
      notify(messageOf(error));
    }
    this.isLoading = false;
    for (const answer of this.typedAhead.splice(0)) this.answer(answer);
    this.onChange();
  }
}
