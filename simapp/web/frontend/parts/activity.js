// The corners of the top bar: what the scan is doing, wherever you are, and the list of keys.
import { remove } from "./api.js";
import { fill, h, iconButton } from "./ui/dom.js";
import { showKeys } from "./ui/key-help.js";
import { goTo, isTyping } from "./ui/navigation.js";
import { onStatus, refreshStatus, status } from "./status.js";
import { bytes, counted, timeLeft } from "./wording.js";

export function stepText(step) {
  const amount = (value) => (step.in_bytes ? bytes(value) : value.toLocaleString());
  const progress = step.total ? `${amount(step.done)} of ${amount(step.total)}` : step.done && amount(step.done);
  return [step.name, progress, step.seconds_left != null && timeLeft(step.seconds_left)].filter(Boolean).join(" · ");
}

export function mount(root) {
  const text = h("span", { role: "status" });
  const spinner = h("span.spinner");
  const cancel = iconButton("no", "Cancel the scan", () => remove("scan").then(refreshStatus));
  const brand = h(".brand", {}, h("img", { src: "frontend/icon.svg", alt: "" }), "simapp");
  fill(root, brand, h(".activity", {}, spinner, text, cancel, h("button.icon-button", { type: "button", title: "Keys", "aria-label": "Keys", onclick: showKeys }, h("kbd", {}, "?"))));
  addEventListener("keydown", (event) => event.key === "?" && !isTyping(event) && showKeys());
  if (status.is_labeler) document.getElementById("simapp").classList.add("labeler"), goTo("review");
  onStatus(({ step, problem, files }) => {
    text.textContent = text.title = step ? stepText(step) : (problem ?? (files ? counted(files, "picture") : ""));
    text.classList.toggle("warning", !step && Boolean(problem));
    [spinner.hidden, cancel.hidden] = [!step, !step || status.is_labeler];
  });
}
