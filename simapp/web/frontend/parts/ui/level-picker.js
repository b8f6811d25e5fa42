import { choices, h } from "./dom.js";
import { onStatus, status } from "../status.js";
import { LEVELS } from "../wording.js";

export function levelHelp(level) {
  const { ready, models_problem: problem, step } = status;
  const notes = [LEVELS[level].help];
  if (level === "instance") notes.push(status.encoder ? `Tuned, version ${status.encoder}.` : "Not tuned to your pictures yet.");
  if (level !== "pixel" && problem) notes.push(problem);
  else if (ready[level] < ready.pixel) {
    const covered = `${ready[level].toLocaleString()} of ${ready.pixel.toLocaleString()} pictures are ready`;
    notes.push(step ? `${covered} so far.` : `${covered}; rescan in Library for the rest.`);
  }
  return notes.join(" ");
}

export function levelPicker(level, onchoose) {
  const help = h("p.help");
  const titles = Object.fromEntries(Object.entries(LEVELS).map(([name, { title }]) => [name, title]));
  const buttons = choices("Level", titles, level, (chosen) => (picker.show(chosen), onchoose(chosen)));
  const picker = h(".level-picker", {}, buttons, help);
  picker.show = (chosen) => {
    buttons.show((level = chosen));
    help.textContent = levelHelp(level);
  };
  onStatus(() => picker.show(level));
  return picker;
}
