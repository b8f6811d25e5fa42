// Verdicts are saved one after another, in the order of the keys. The screen runs ahead, so the rest is counted.
import { post, Refused, remove } from "../api.js";
import { notify } from "../ui/navigation.js";

const RETRY_MS = 1500;
const listeners = [];
let chain = Promise.resolve();
let unsaved = 0;

function count(change) {
  unsaved += change;
  listeners.forEach((listener) => listener(unsaved));
}

function inTurn(write, onrefused) {
  count(1);
  chain = chain.then(async () => {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        notify(`Not saved: ${error.message}`);
        if (error instanceof Refused) return onrefused();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  });
  return chain.finally(() => count(-1));
}

export const labeler = () => localStorage.getItem("simapp-labeler") ?? "";
export const setLabeler = (name) => localStorage.setItem("simapp-labeler", name.trim());

// Gives the function that takes this verdict back.
export function judge(a, b, level, answer, { origin, onrefused = () => {} } = {}) {
  const side = ({ sha, id }) => ({ sha, id });
  const verdict = { a: side(a), b: side(b), level, answer, origin, labeler: labeler() };
  let id = null;
  inTurn(async () => ({ id } = await post("verdicts", verdict)), onrefused);
  return () => inTurn(() => id && remove(`verdicts/${id}`), () => {});
}

export const allSaved = () => chain;
export const onUnsaved = (listener) => listeners.push(listener);

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
