// Saving verdicts. They are written one after another, in the order in which they were given, and retried while the
// server cannot be reached. The screen runs ahead of the writes, so those that are left are counted.

/** @import { Answer, Level, Origin, Picture } from "../../types.js" */

import { post, RefusedError, remove } from "../api.js";
import { messageOf } from "../helpers.js";
import { notify } from "../ui/dialogs.js";

const RETRY_MS = 1500;
const LABELER_KEY = "simapp-labeler";

/** @type {((unsaved: number) => void)[]} */
const listeners = [];
let lastWrite = Promise.resolve();
let unsaved = 0;

/** @param {number} change */
function countUnsaved(change) {
  unsaved += change;
  for (const listener of listeners) listener(unsaved);
}

/**
 * Repeat a write until the server takes it or refuses it.
 * @param {() => Promise<void>} write
 * @param {() => void} [onRefused]
 */
async function writeWithRetries(write, onRefused) {
  while (true) {
    try {
      await write();
      return;
    } catch (error) {
      notify(`Not saved: ${messageOf(error)}`);
      if (error instanceof RefusedError) {
        onRefused?.();
        return;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * Make a write once all earlier ones are done.
 * @param {() => Promise<void>} write
 * @param {() => void} [onRefused]
 */
function enqueueWrite(write, onRefused) {
  countUnsaved(1);
  lastWrite = lastWrite.then(() => writeWithRetries(write, onRefused));
  lastWrite.finally(() => countUnsaved(-1));
}

/** Give the name under which this browser's verdicts are saved. It is empty until one is typed. */
export function labelerName() {
  return localStorage.getItem(LABELER_KEY) ?? "";
}

/**
 * Remember the name under which this browser's verdicts are saved.
 * @param {string} name
 */
export function setLabelerName(name) {
  localStorage.setItem(LABELER_KEY, name.trim());
}

/**
 * Save a verdict on a pair in the background, and give the function that takes it back.
 * @param {Picture} a
 * @param {Picture} b
 * @param {Level} level
 * @param {Answer} answer
 * @param {object} [options]
 * @param {Origin} [options.origin] How the pair came to be asked.
 * @param {() => void} [options.onRefused]
 */
export function saveVerdict(a, b, level, answer, { origin, onRefused } = {}) {
  const labeler = labelerName();
  /** @type {number | null} */
  let savedId = null;

  async function save() {
    const saved = await post("/api/verdicts", {
      body: { a: { sha: a.sha, id: a.id }, b: { sha: b.sha, id: b.id }, level, answer, origin, labeler },
    });
    savedId = saved.id;
  }

  async function takeBack() {
    if (savedId) await remove("/api/verdicts/{verdict_id}", { path: { verdict_id: savedId } });
  }

  enqueueWrite(save, onRefused);
  return () => enqueueWrite(takeBack);
}

/** Wait until every verdict so far has been written, so that the next request takes them into account. */
export function allSaved() {
  return lastWrite;
}

/**
 * Call a function whenever the number of unsaved verdicts changes.
 * @param {(unsaved: number) => void} listener
 */
export function onUnsavedCount(listener) {
  listeners.push(listener);
}

addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
