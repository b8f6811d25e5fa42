import { get, latestOnly, post } from "../parts/api.js";
import { button, emptyState, fill, h, icon, iconButton, lazily } from "../parts/dom.js";
import { levelPicker } from "../parts/levels.js";
import { resultBands } from "../parts/results.js";
import { goTo, isShown, receive, whenShown } from "../parts/shell.js";
import { nothingYet, onScanStep, status } from "../parts/status.js";
import { smallPicture, tile } from "../parts/tile.js";
import { allSaved } from "../parts/verdicts.js";

export function mount(root) {
  let query = {};
  let level = status.ready.instance || !status.files ? "instance" : "pixel";
  let pictureLevel = null;
  const thresholds = {};
  const scaleName = () => (query.picture ? level : "words");

  const words = h("input", { type: "text", "aria-label": "Words to search for", maxlength: 2000 });
  const chip = h(".query-chip");
  const chooser = h("input", { type: "file", hidden: true, onchange: () => upload(chooser.files[0]) });
  const slider = h("input", { type: "range", step: 0.005, "aria-label": "Threshold" });
  const sliderValue = h("output");
  const strictness = h("label.threshold", {}, "Looser", slider, "Stricter", sliderValue);
  const picker = levelPicker(level, (chosen) => ((level = pictureLevel = chosen), search()));
  const results = h(".results");

  async function load() {
    if (!query.picture && !query.text) return null;
    results.setAttribute("aria-busy", "true");
    await allSaved();
    return post("search", { level, picture: query.picture?.sha, text: query.text, threshold: thresholds[scaleName()] });
  }

  function show(...content) {
    results.removeAttribute("aria-busy");
    fill(results, content);
  }

  function showAnswer(answer) {
    strictness.hidden = !answer;
    if (!answer) return show(nothingYet() ?? wholeLibrary());
    const { lowest, highest, threshold } = answer.scale;
    Object.assign(slider, { min: lowest, max: highest, value: thresholds[scaleName()] ?? threshold });
    sliderValue.value = Number(slider.value).toFixed(2);
    if (answer.results.length) return show(resultBands(answer.results, query.picture, level));
    const anyway = slider.value > lowest && button("Show the nearest anyway", () => setThreshold(lowest));
    show(nothingYet() ?? emptyState("search", "Nothing is near", "No picture in your library comes close at this level.", anyway));
  }

  const run = latestOnly(load, showAnswer, (error) => show(emptyState("search", "Cannot search", error.message)));

  function search() {
    if (!query.text || level === "semantic") return run();
    strictness.hidden = true;
    const back = button("Search by idea", () => ask(query), "primary");
    show(emptyState("search", "This level needs a picture", "Words search by idea. Drop a picture here to find its copies or its object.", back));
  }

  function ask(next) {
    if (!query.text) pictureLevel = level;
    query = next;
    level = query.text ? "semantic" : (pictureLevel ?? level);
    picker.show(level);
    words.value = query.text ?? "";
    words.placeholder = query.picture ? "" : "Describe a picture, or drop or paste one here";
    const { picture } = query;
    fill(chip, picture && [smallPicture(picture), h("span", {}, picture.name), iconButton("no", "Clear the query", () => ask({}))]);
    scrollTo(0, 0);
    search();
  }

  async function upload(file) {
    if (!file) return;
    const picture = { ...(await post("uploads", file).finally(() => (chooser.value = ""))), name: file.name };
    goTo("search", picture);
  }

  function setThreshold(value) {
    thresholds[scaleName()] = Number(value);
    search();
  }

  function wholeLibrary() {
    const grid = h(".grid");
    return lazily(h("div", {}, h("h3.band", {}, "Your library", h("span.help", {}, "Pick a picture to search with")), grid), async () => {
      const files = await get("files", { offset: grid.children.length });
      grid.append(...files.map((file) => tile(file, { open: () => ask({ picture: file }) })));
      return files.length > 0;
    });
  }

  slider.addEventListener("input", () => (sliderValue.value = Number(slider.value).toFixed(2)));
  slider.addEventListener("change", () => setThreshold(slider.value));
  document.addEventListener("paste", (event) => isShown(root) && upload(event.clipboardData.files[0]));
  document.addEventListener("dragover", (event) => (event.preventDefault(), root.classList.add("dropping")));
  document.addEventListener("dragleave", (event) => event.relatedTarget || root.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    root.classList.remove("dropping");
    upload(event.dataTransfer.files[0]);
  });

  const onsubmit = (event) => (event.preventDefault(), ask({ text: words.value.trim() }));
  const pick = button([icon("picture"), "Choose a picture"], () => chooser.click(), "quiet");
  root.classList.add("view", "search");
  fill(root, h("form.query-bar", { onsubmit }, icon("search"), chip, words, pick, chooser), h(".toolbar", {}, picker, strictness), results);

  // Results that a person is looking at are left alone. An empty page fills in as the scan goes.
  const catchUp = () => (results.querySelector(".empty") || !(query.picture || query.text || scrollY)) && search();
  ask({});
  whenShown(root, catchUp);
  onScanStep(root, catchUp);
  receive("search", (picture) => ask({ picture }));
}
