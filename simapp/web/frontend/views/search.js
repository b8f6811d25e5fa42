import { get, latestOnly, post } from "../parts/api.js";
import { chip, LESS } from "../parts/search/chips.js";
import { button, emptyState, fill, h, icon, iconButton, pagedGrid } from "../parts/ui/dom.js";
import { onFiles } from "../parts/ui/drops.js";
import { levelPicker } from "../parts/ui/level-picker.js";
import { browsingTile } from "../parts/pictures/preview.js";
import { countRefinements, refinementFields, refinePanel } from "../parts/search/refine.js";
import { resultBands } from "../parts/search/results.js";
import { goTo, onKeys, receive, whenShown } from "../parts/ui/navigation.js";
import { nothingYet, onScanStep, status } from "../parts/status.js";
import { upload, withUploads } from "../parts/pictures/uploads.js";
import { allSaved } from "../parts/review/verdicts.js";

// From this size, a first screen of results comes ahead of the re-ranked whole.
const LARGE_LIBRARY = 20000;
const needsIdeas = (terms) => terms.some((term) => !term.picture);
// A single phrase stays in the box, where typing replaces it.
const isPlainWords = (terms) => terms.length === 1 && terms[0].text && !terms[0].isChip;

export function mount(root) {
  if (status.is_labeler) return;
  let query = { terms: [], refined: {}, level: status.ready.instance || !status.files ? "instance" : "pixel" };
  let pictureLevel = query.level;
  let place = 0;
  const trail = [query];
  const thresholds = {};
  const isEmpty = () => !query.terms.length && !countRefinements({ ...query.refined, variety: 0 });
  const scaleName = () => (!query.terms.length ? "colours" : query.terms[0].text ? `words ${status.model.active}` : query.level);

  const words = h("input", { type: "text", "aria-label": "Words to search for", maxlength: 2000 });
  const chips = h(".chips");
  const chooser = h("input", { type: "file", hidden: true, multiple: true, onchange: () => take([...chooser.files], true).finally(() => (chooser.value = "")) });
  const back = iconButton("left", "Back to the last query", () => history.back());
  const keep = iconButton("plus", "Keep these words and add more", () => submit(true));
  const clear = iconButton("no", "Clear the query", () => ask({ terms: [], refined: {} }));
  const pick = button("", () => chooser.click(), "quiet");
  const slider = h("input", { type: "range", step: 0.005, "aria-label": "Threshold" });
  const sliderValue = h("output");
  const strictness = h("label.threshold", {}, "Looser", slider, "Stricter", sliderValue);
  const picker = levelPicker(query.level, (level) => ask({ level: (pictureLevel = level) }));
  const panel = refinePanel((change) => ask({ refined: { ...query.refined, ...change } }));
  const refine = button("", () => ((panel.hidden = !panel.hidden), draw()));
  const results = h(".results");

  async function load(firstStage) {
    if (isEmpty()) return null;
    const { terms, refined, level } = query;
    const isMixed = terms.some((term) => term.weight < 0 || term.board || !term.text !== !terms[0].text);
    const fields = terms.map(({ picture, text, board, weight, box }) => ({ picture: picture?.sha, text, board, weight, box }));
    const body = { level, terms: fields, ...refinementFields(refined), threshold: isMixed ? null : thresholds[scaleName()], first_stage: firstStage };
    await allSaved();
    return { ...(await withUploads(terms.flatMap((term) => term.picture ?? []), () => post("search", body))), firstStage };
  }

  function show(...content) {
    results.removeAttribute("aria-busy");
    fill(results, content);
  }

  function showAnswer(answer) {
    strictness.hidden = !answer || answer.scale.threshold < 0;
    if (!answer) return show(nothingYet() ?? wholeLibrary());
    if (answer.firstStage) run(false);
    const { lowest, highest, threshold } = answer.scale;
    Object.assign(slider, { min: lowest, max: highest, value: thresholds[scaleName()] ?? threshold });
    sliderValue.value = Number(slider.value).toFixed(2);
    const notes = answer.notes.map((note) => h("p.card.notice", { role: "status" }, note));
    const [first] = query.terms;
    const asked = { picture: query.terms.length === 1 && !first.box && first.picture, level: query.level, isScored: Boolean(first), refine: refineWith };
    if (answer.results.length) return show(notes, resultBands(answer.results, asked));
    const anyway = !strictness.hidden && slider.value > lowest && button("Show the nearest anyway", () => setThreshold(lowest));
    const why = countRefinements(query.refined) ? "No picture that passes the filters comes close." : "No picture in your library comes close at this level.";
    show(notes, nothingYet() ?? emptyState("search", "Nothing is near", why, anyway));
  }

  const run = latestOnly(load, showAnswer, (error) => show(emptyState("search", "Cannot search", error.message)));

  function search() {
    if (!needsIdeas(query.terms) || query.level === "semantic") {
      results.toggleAttribute("aria-busy", !isEmpty());
      return run(status.files >= LARGE_LIBRARY && query.level !== "pixel");
    }
    strictness.hidden = true;
    const byIdea = button("Search by idea", () => ask({ level: "semantic" }), "primary");
    show(emptyState("search", "This level needs a picture", "Words search by idea. Drop a picture here to find its copies or its object.", byIdea));
  }

  function draw() {
    const { terms, refined } = query;
    const replaced = (old) => (term) => ask({ terms: terms.map((each) => (each === old ? term : each)).filter(Boolean) });
    fill(chips, !isPlainWords(terms) && terms.map((term) => chip(term, replaced(term), terms.length === 1 && term.weight > 0)));
    words.placeholder = terms.length ? "Add words, or −words to subtract" : "Describe a picture, or drop or paste one here";
    fill(pick, icon("picture"), terms.length ? "Add a picture" : "Choose a picture");
    fill(refine, icon("sliders"), "Refine", countRefinements(refined) > 0 && h("span.badge.accent", {}, `${countRefinements(refined)}`));
    refine.setAttribute("aria-expanded", !panel.hidden);
    [back.hidden, keep.hidden, clear.hidden] = [place === 0, !isPlainWords(terms), isEmpty()];
    picker.show(query.level);
    panel.show(refined);
  }

  function goToPlace(next) {
    query = trail[(place = next)];
    words.value = isPlainWords(query.terms) ? query.terms[0].text : "";
    draw();
    scrollTo(0, 0);
    search();
  }

  function ask(change) {
    const level = change.terms && (needsIdeas(change.terms) ? "semantic" : change.terms.length > 1 && query.terms.length ? query.level : pictureLevel);
    trail.splice(place + 1, Infinity, { ...query, ...(level && { level }), ...change });
    history.pushState({ simappQuery: place + 1 }, "");
    goToPlace(place + 1);
  }

  function refineWith(picture, isMore) {
    const others = query.terms.filter((term) => term.picture?.sha !== picture.sha);
    ask({ terms: [...others, { picture, weight: isMore ? 1 : LESS }] });
  }

  function submit(asChip) {
    // A minus before a word starts a phrase to subtract: "snow -people".
    const parts = words.value.split(/(?:^|\s)[-−](?=\p{L})/u).map((text, index) => ({ text: text.trim(), weight: index ? LESS : 1 }));
    const typed = parts.filter(({ text }) => text).map((part) => ({ ...part, isChip: asChip || part.weight < 0 }));
    ask({ terms: [...(isPlainWords(query.terms) && !(typed[0]?.weight < 0) ? [] : query.terms), ...typed] });
    words.focus();
  }

  async function take(files, isAdded) {
    const terms = (await Promise.all(files.map(upload))).map((picture) => ({ picture, weight: 1 }));
    if (terms.length) goTo("search", { terms: [...(isAdded ? query.terms : []), ...terms] });
  }

  function setThreshold(value) {
    thresholds[scaleName()] = Number(value);
    search();
  }

  function wholeLibrary() {
    const grid = pagedGrid((offset) => get("files", { offset }), (pictures, index) => browsingTile(pictures, index, { open: () => ask({ terms: [{ picture: pictures[index], weight: 1 }] }) }));
    return [h("h3.band", {}, "Your library", h("span.help", {}, "Pick a picture to search with")), grid];
  }

  slider.addEventListener("input", () => (sliderValue.value = Number(slider.value).toFixed(2)));
  slider.addEventListener("change", () => setThreshold(slider.value));
  words.addEventListener("keydown", (event) => event.key === "Enter" && event.shiftKey && (event.preventDefault(), submit(true)));
  addEventListener("popstate", ({ state }) => (goTo("search"), goToPlace(Math.min(state?.simappQuery ?? 0, trail.length - 1))));
  history.replaceState({ simappQuery: 0 }, "");

  const bar = h("form.query-bar", { onsubmit: (event) => (event.preventDefault(), submit(false)) }, back, icon("search"), chips, words, keep, clear, pick, chooser);
  root.classList.add("view", "search");
  fill(root, bar, h(".toolbar", {}, picker, strictness, refine), panel, results);

  // Results that a person is looking at are left alone. An empty page fills in as the scan goes.
  const catchUp = () => (results.querySelector(".empty") || (isEmpty() && !scrollY)) && search();
  goToPlace(0);
  whenShown(root, catchUp);
  onScanStep(root, catchUp);
  onKeys(root, { "/": () => words.focus() });
  onFiles(root, (transfer, target) => take([...transfer.files], bar.contains(target)));
  receive("search", (change) => ((panel.hidden &&= !change.refined?.colours), ask(change)));
}
