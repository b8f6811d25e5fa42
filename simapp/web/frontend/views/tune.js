import { calibrationCard } from "../parts/calibration.js";
import { fill, h } from "../parts/dom.js";
import { levelPicker } from "../parts/levels.js";
import { whenShown } from "../parts/shell.js";
import { teamCard } from "../parts/team.js";
import { trainingCards } from "../parts/training.js";
import { allSaved } from "../parts/verdicts.js";

export function mount(root) {
  let level = "instance";
  const currentLevel = () => level;
  const calibration = calibrationCard(currentLevel);
  const team = teamCard(currentLevel, load);
  const jobs = trainingCards(currentLevel, () => calibration.load());

  async function load() {
    jobs.training.hidden = level !== "instance";
    await allSaved();
    [team, calibration, jobs].forEach((each) => each.load());
  }

  const picker = levelPicker(level, (chosen) => ((level = chosen), load()));
  root.classList.add("view", "narrow", "tune");
  fill(root, h(".toolbar", {}, picker), team, calibration, jobs.training, jobs.evaluation);
  whenShown(root, load);
}
