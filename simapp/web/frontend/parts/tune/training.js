// Train the instance encoder, choose among its versions, and measure a level. The server runs one of these at a time.
import { stepText } from "../activity.js";
import { get, latestOnly, post, remove } from "../api.js";
import { button, choices, fill, h, section, select, table } from "../ui/dom.js";
import { pickFolder } from "../ui/folder-picker.js";
import { notify } from "../ui/navigation.js";
import { refreshStatus } from "../status.js";
import { badge } from "../pictures/tile.js";
import { curves, METRICS, report } from "./training-report.js";
import { counted, moment } from "../wording.js";

const SOURCES = { verdicts: "Verdicts", folders: "One folder per item", views: "No labels" };
const LOSSES = [["triplet", "Triplet loss"], ["infonce", "InfoNCE loss"], ["arcface", "ArcFace loss"], ["contrastive", "Contrastive loss"]];
const POLL_MS = 400;

function folderField(label, placeholder) {
  const input = h("input", { type: "text", "aria-label": label, placeholder });
  const browse = async () => (input.value = (await pickFolder(label, "Choose this folder", input.value)) ?? input.value);
  return Object.assign(h(".row.spacer", {}, input, button("Browse…", browse)), { input });
}

export function trainingCards(currentLevel, onnewEncoder) {
  let source = "verdicts";
  let loss = LOSSES[0][0];
  let running = false;
  let timer;
  const outputs = { train: h(".outcome"), evaluate: h(".outcome") };
  let output = outputs.train;
  const versions = h("div");
  const deep = h("input", { type: "checkbox" });
  const [items, gallery, queries] = [
    folderField("Folder of items", "A folder with one subfolder for each item"),
    folderField("Pictures to search", "A folder with a subfolder per item"),
    folderField("Queries", "A folder of queries (optional)"),
  ];

  async function start(route, body, target) {
    await post(`tuning/${route}`, body);
    [running, output] = [true, target];
    await load();
  }

  function versionRows({ versions: all, active }) {
    const use = (number) => (number === active ? badge("In use", "accent") : button(number < active ? "Roll back to this" : "Use this", () => start(`versions/${number}`, {}, outputs.train), "quiet"));
    const row = (each) => [
      `${each.number}`,
      moment(each.time),
      `${SOURCES[each.source]}, ${counted(each.items, "item")}${each.backbone ? ", deep" : ""}`,
      `${each.before.map.toFixed(3)} → ${each.after.map.toFixed(3)}`,
      use(each.number),
    ];
    return table(["Version", "Made", "Learnt from", "mAP", ""], [...all.toReversed().map(row), ["0", "", "Not tuned", "", use(0)]]);
  }

  function show(state) {
    const { step, training, evaluation, problem } = state;
    clearTimeout(timer);
    if (step) timer = setTimeout(load, POLL_MS);
    if (running && !step) refreshStatus().then(onnewEncoder);
    running = Boolean(step);
    progress.hidden = !step;
    fill(doing, step && stepText(step));
    if (evaluation) output = outputs.evaluate;
    if (output.previousSibling !== progress) output.before(progress);
    const figures = evaluation && Object.keys(METRICS).map((name) => evaluation.metrics[name].toFixed(3));
    fill(
      output,
      problem && h("p.warning", { role: "alert" }, problem),
      training && report(training),
      curves(state.curve),
      evaluation && table(["Queries", ...Object.values(METRICS)], [[`${evaluation.queries}`, ...figures]]),
    );
    fill(versions, state.versions.length > 0 && versionRows(state));
    trainButton.disabled = measureButton.disabled = running;
  }

  const load = latestOnly(() => get("tuning"), show, (error) => notify(error.message));
  const doing = h("span.help.spacer", { role: "status" });
  const progress = h(".row.finding", { hidden: true }, h("span.spinner"), doing, button("Cancel", () => remove("tuning")));
  const recipe = () => ({ folders: source === "folders" ? items.input.value : null, source, loss, deep: deep.checked });
  const trainButton = button("Train", () => start("train", recipe(), outputs.train), "primary");
  const trial = () => ({ folders: gallery.input.value, queries: queries.input.value, level: currentLevel() });
  const measureButton = button("Measure", () => start("evaluate", trial(), outputs.evaluate));
  items.hidden = true;

  const options = h(
    ".row",
    {},
    choices("Learn from", SOURCES, source, (chosen) => (items.hidden = (source = chosen) !== "folders")),
    h(".spacer"),
    select("Loss", LOSSES, (chosen) => (loss = chosen)),
    h("label.row", { title: "Also tunes the model's last blocks. Minutes without a GPU." }, deep, "Deep"),
  );
  return {
    load,
    training: section("Fine-tune", "The new encoder is used only if it measures better.", trainButton, h(".stack", {}, options, items), outputs.train, versions),
    evaluation: section("Measure", "Search quality on pictures whose items you know.", measureButton, h(".row", {}, gallery, queries), outputs.evaluate),
  };
}
