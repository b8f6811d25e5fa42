// One poll of the server, shared by every view.
import { get, latestOnly } from "./api.js";
import { button, emptyState } from "./ui/dom.js";
import { goTo, isShown } from "./ui/navigation.js";

const listeners = [];
let timer;
export let status = null;

function publish(latest) {
  clearTimeout(timer);
  timer = setTimeout(refreshStatus, latest?.step ? 700 : 2500);
  status = latest;
  if (status) listeners.forEach((listener) => listener(status));
}

export const refreshStatus = latestOnly(
  () => get("status"),
  publish,
  (error) => publish(status && { ...status, step: null, problem: error.message }),
);

export function onStatus(listener) {
  listeners.push(listener);
  if (status) listener(status);
}

// Runs when a scan moves on to its next step or ends, which is when a view has more to show.
export function onScanStep(root, run) {
  const stage = ({ step, scans }) => step?.name ?? scans; // a short scan can begin and end between two polls
  let before = status && stage(status);
  onStatus((latest) => {
    if (before !== stage(latest) && isShown(root)) run();
    before = stage(latest);
  });
}

export function nothingYet() {
  if (!status || status.files || status.is_labeler) return null;
  if (status.step && status.folders.length) return emptyState("picture", "Reading your pictures", "They appear here in a moment.");
  const away = [...status.folders.filter((folder) => !folder.online), ...status.drives_away];
  if (away.length) {
    const advice = `Connect the drive that holds ${away.map(({ path }) => path).join(" or ")}. Nothing has been forgotten.`;
    return emptyState("folder", "Your pictures are offline", advice, button("Show folders", () => goTo("library")));
  }
  const add = button("Add a folder", () => goTo("library"), "primary");
  return emptyState("folder", "Your library is empty", "Add a folder of pictures to begin. They stay where they are.", add);
}

await refreshStatus();
