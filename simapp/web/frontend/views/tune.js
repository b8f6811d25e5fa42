import { calibrationCard } from "../parts/tune/calibration.js";
import { fill, h } from "../parts/ui/dom.js";
import { levelPicker } from "../parts/ui/level-picker.js";
import { whenShown } from "../parts/ui/navigation.js";
import { teamCard } from "../parts/tune/team.js";
import { trainingCards } from "../parts/tune/training.js";
import { allSaved } from "../parts/review/verdicts.js";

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
