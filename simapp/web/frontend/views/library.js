import { stepText } from "../parts/activity.js";
import { get, post, remove } from "../parts/api.js";
import { button, choices, fill, h, icon, lazyList, section } from "../parts/ui/dom.js";
import { pickFolder } from "../parts/ui/folder-picker.js";
import { healthCards } from "../parts/library/health.js";
import { levelHelp } from "../parts/ui/level-picker.js";
import { ask, isShown } from "../parts/ui/navigation.js";
import { onStatus, refreshStatus, status } from "../parts/status.js";
import { badge } from "../parts/pictures/tile.js";
import { counted, lastPart, LEVELS } from "../parts/wording.js";

const MODELS = { clip: "CLIP", siglip2: "SigLIP 2" };
const RULES = { prefer: "Preferred", protect: "Protected" };

const folderRow = (path, ...rest) =>
  h(".row.folder", {}, icon("folder"), h(".spacer", {}, h("b", {}, lastPart(path)), h("span.help", {}, path)), ...rest);

// Redraws only when its part of the status changes, so that a click or the focus is not lost to the poll.
function following(pick, draw) {
  const element = h("div");
  let shown;
  onStatus(async (latest) => {
    if (shown !== (shown = JSON.stringify(pick(latest)))) fill(element, await draw(latest));
  });
  return element;
}

function folders() {
  const typed = h("input", { type: "text", "aria-label": "Folder to add", placeholder: "Type or paste a folder, such as ~/Pictures" });
  const problem = h("p.warning", { role: "alert" });

  async function add(path) {
    try {
      await post("folders", { path });
      typed.value = problem.textContent = "";
      refreshStatus();
    } catch (error) {
      problem.textContent = error.message;
    }
  }

  async function forget({ id, name }) {
    const text = "Its files stay on your disk, and your verdicts are kept.";
    if (await ask(`Remove ${name} from the library?`, text, "Remove")) await remove(`folders/${id}`).then(refreshStatus);
  }

  async function forgetDrive({ path, name }) {
    const text = "Your verdicts are kept. If the drive is connected again, the next scan takes it in.";
    if (await ask(`Forget the pictures on ${name}?`, text, "Remove")) await post("drives/remove", { path }).then(refreshStatus);
  }

  async function locate({ path, name }) {
    const moved = await pickFolder(`Where is ${name} now?`, "It is this folder");
    if (moved) await post("relocate", { old: path, new: moved }).then(refreshStatus);
  }

  const offline = (folder) => !folder.online && [badge("Offline", "bad"), button("It has moved…", () => locate(folder), "quiet")];
  const unwatched = following(({ watch_problem }) => watch_problem, ({ watch_problem }) => watch_problem && h("p.warning", {}, watch_problem));
  const rows = following(
    (latest) => latest.folders,
    (latest) =>
      latest.folders.length
        ? latest.folders.map((each) =>
            folderRow(each.path, offline(each), h("span.help", {}, counted(each.files, "picture")), button("Remove", () => forget(each), "quiet")),
          )
        : h("p.welcome", {}, "Add a folder of pictures to begin. Its subfolders are included, and nothing is moved or uploaded."),
  );
  const driveRow = (drive) => {
    const count = h("span.help", {}, counted(drive.files, "picture"));
    return folderRow(drive.path, badge("Offline", "bad"), count, button("Remove", () => forgetDrive(drive), "quiet"));
  };
  const drives = following(({ drives_away }) => drives_away, ({ drives_away }) => drives_away.map(driveRow));
  const browse = button("Browse…", () => pickFolder("Add a folder", "Add this folder", typed.value).then((path) => path && add(path)));
  const onsubmit = (event) => (event.preventDefault(), add(typed.value));
  return section("Folders", "", null, rows, drives, h("form.row", { onsubmit }, typed, browse, h("button.button.primary", {}, "Add")), problem, unwatched);
}

function progress() {
  const action = following(
    ({ step }) => Boolean(step),
    ({ step }) => (step ? button("Cancel", () => remove("scan").then(refreshStatus)) : button("Rescan", () => post("scan").then(refreshStatus))),
  );
  const doing = following(({ step, problem }) => [step, problem], ({ step, problem }) => (step ? stepText(step) : (problem ?? "")));
  const bars = following(
    ({ ready, models_problem, step }) => [ready, models_problem, Boolean(step)],
    ({ ready }) =>
      Object.entries(LEVELS).map(([level, { title }]) =>
        h(
          ".level-progress",
          {},
          h(".row", {}, h("b.spacer", {}, title), h("span.help", {}, `${ready[level].toLocaleString()} of ${ready.pixel.toLocaleString()} different files`)),
          h("progress", { max: ready.pixel || 1, value: ready[level], "aria-label": title }),
          h("p.help", {}, levelHelp(level)),
        ),
      ),
  );
  return section("Scan", doing, action, bars);
}

function semanticModel() {
  const choose = (model) => post(`model/${model}`).then(refreshStatus);
  const picker = following(({ model }) => model, ({ model }) => choices("Semantic model", MODELS, model.wanted, choose));
  const switching = following(({ model }) => model, ({ model }) => model.wanted !== model.active && `Building ${MODELS[model.wanted]}. ${MODELS[model.active]} answers meanwhile.`);
  const help = "CLIP is quick, and understands English. SigLIP 2 finds more, and understands Chinese and many other languages. It is a download of 1.5 GB, and scans about five times more slowly.";
  return section("Model for “Same idea”", switching, picker, h("p.help", {}, help));
}

function shifts() {
  const notice = ([level, text]) => text && h("p.card.notice", {}, h("b", {}, `${LEVELS[level].title}: `), text);
  return following(
    ({ step, encoder }) => [Boolean(step), encoder],
    async ({ step }) => !step && Object.entries(await get("shifts")).map(notice),
  );
}

function ruleBadges({ rule, lost }) {
  if (lost) return [badge("Not found", "bad"), h("span.help", {}, "Add its new place to the library, and the rule follows.")];
  return badge(RULES[rule], "accent");
}

function rules() {
  const setRule = (path, rule) => post("rules", { path, rule }).then(refreshStatus);
  const adder = (rule, verb) =>
    button(`${verb} a folder…`, async () => {
      const path = await pickFolder(`${verb} a folder`, `${verb} this folder`, status.folders[0]?.path);
      if (path) await setRule(path, rule);
    });
  const rows = following(
    (latest) => latest.rules,
    (latest) => latest.rules.map((folder) => folderRow(folder.path, ruleBadges(folder), button("Clear", () => setRule(folder.path, null), "quiet"))),
  );
  const help = h("p.help", {}, "Of equally good copies, the one in a preferred folder is kept. Nothing in a protected folder is ever moved.");
  return section("Keeping", "", [adder("prefer", "Prefer"), adder("protect", "Protect")], help, rows);
}

function skipped() {
  const row = (file) => h("li", {}, h("b", {}, file.name), `: ${file.reason}`, h("span.help", {}, file.folder));
  return following(
    ({ skipped: count, step }) => [count, Boolean(step)],
    async ({ skipped: count }) =>
      count > 0 && section("Skipped", counted(count, "file"), null, lazyList(h("ul.reasons"), await get("skipped"), row)),
  );
}

export function mount(root) {
  const rest = h("div", {}, progress(), shifts(), rules(), semanticModel(), skipped());
  const [setup, health] = [h("div", {}, folders(), rest), h("div", { hidden: true })];
  const refreshHealth = async () => isShown(health) && fill(health, await healthCards());
  const turn = (kind) => (([setup.hidden, health.hidden] = [kind !== "setup", kind === "setup"]), refreshHealth());
  onStatus(refreshHealth);
  onStatus((latest) => (rest.hidden = !latest.folders.length));
  root.classList.add("view", "narrow");
  fill(root, h(".toolbar", {}, choices("Show", { setup: "Set-up", health: "Status" }, "setup", turn)), setup, health);
}
