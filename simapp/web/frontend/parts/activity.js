// The corners of the top bar: the logo, what the scan is doing, and the button for the list of keys.

import { remove } from "./api.js";
import { currentStatus, onStatus, refreshStatus } from "./status.js";
import { iconButton } from "./ui/controls.js";
import { appRoot, fill, h } from "./ui/dom.js";
import { showKeyHelp } from "./ui/key-help.js";
import { isTyping } from "./ui/keyboard.js";
import { goTo } from "./ui/navigation.js";
import { formatStep, pluralise } from "./wording.js";

/** @import { Status } from "../types.js" */

/** @param {Status} status */
function activityText({ step, problem, files }) {
  if (step) return formatStep(step);
  if (problem != null) return problem;
  return files ? pluralise(files, "picture") : "";
}

/**
 * Fill the corners of the top bar. For a labeler, also hide every tab but Review.
 * @param {HTMLElement} root
 */
export function mount(root) {
  const brand = h(".brand", {}, h("img", { src: "frontend/icon.svg", alt: "" }), "simapp");
  const spinner = h("span.spinner");
  const text = h("span", { role: "status" });
  const cancel = iconButton("no", "Cancel the scan", () => remove("/api/scan").then(() => refreshStatus()));
  const keyHelp = h(
    "button.icon-button",
    { type: "button", title: "Keys", "aria-label": "Keys", onclick: showKeyHelp },
    h("kbd", {}, "?"),
  );
  fill(root, brand, h(".activity", {}, spinner, text, cancel, keyHelp));

  addEventListener("keydown", (event) => {
    if (event.key === "?" && !isTyping(event)) showKeyHelp();
  });
  if (currentStatus().is_labeler) {
    appRoot().classList.add("labeler");
    goTo("review");
  }
  onStatus((status) => {
    text.textContent = activityText(status);
    text.title = activityText(status);
    text.classList.toggle("warning", !status.step && Boolean(status.problem));
    spinner.hidden = !status.step;
    cancel.hidden = !status.step || status.is_labeler;
  });
}
