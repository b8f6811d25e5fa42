// The card with the library's folders and offline drives: add one, remove one, or say where one has moved.

/** @import { Content, Status } from "../../types.js" */

import { post, remove } from "../api.js";
import { messageOf } from "../helpers.js";
import { badge } from "../pictures/tile.js";
import { refreshStatus } from "../status.js";
import { button, form, section } from "../ui/controls.js";
import { confirmAction } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { pickFolder } from "../ui/folder-picker.js";
import { icon } from "../ui/icons.js";
import { baseName, pluralise } from "../wording.js";
import { statusArea } from "./status-area.js";

const WELCOME = "Add a folder of pictures to begin. Its subfolders are included, and nothing is moved or uploaded.";

/** @typedef {Status["folders"][number]} Folder */
/** @typedef {Status["drives_away"][number]} Drive */

/**
 * Create a row that names a folder, with badges and buttons after it.
 * @param {string} path
 * @param {Content[]} content
 */
export function folderRow(path, ...content) {
  const name = h(".spacer", {}, h("b", {}, baseName(path)), h("span.help", {}, path));
  return h(".row.folder", {}, icon("folder"), name, content);
}

/** @param {Folder} folder */
async function removeFolder({ id, name }) {
  const text = "Its files stay on your disk, and your verdicts are kept.";
  if (!(await confirmAction(`Remove ${name} from the library?`, text, "Remove"))) return;
  await remove("/api/folders/{folder_id}", { path: { folder_id: id } });
  await refreshStatus();
}

/** @param {Drive} drive */
async function removeDrive({ path, name }) {
  const text = "Your verdicts are kept. If the drive is connected again, the next scan takes it in.";
  if (!(await confirmAction(`Forget the pictures on ${name}?`, text, "Remove"))) return;
  await post("/api/drives/remove", { body: { path } });
  await refreshStatus();
}

/** @param {Folder} folder */
async function relocateFolder({ path, name }) {
  const newPath = await pickFolder(`Where is ${name} now?`, "It is this folder");
  if (!newPath) return;
  await post("/api/relocate", { body: { old: path, new: newPath } });
  await refreshStatus();
}

/** @param {Folder} folder */
function libraryFolderRow(folder) {
  return folderRow(
    folder.path,
    !folder.online && [badge("Offline", "bad"), button("It has moved…", () => relocateFolder(folder), "quiet")],
    h("span.help", {}, pluralise(folder.files, "picture")),
    button("Remove", () => removeFolder(folder), "quiet"),
  );
}

/** @param {Drive} drive */
function offlineDriveRow(drive) {
  return folderRow(
    drive.path,
    badge("Offline", "bad"),
    h("span.help", {}, pluralise(drive.files, "picture")),
    button("Remove", () => removeDrive(drive), "quiet"),
  );
}

/** Create the form that adds a folder, and the line under it that says why one cannot be added. */
function addFolderForm() {
  const placeholder = "Type or paste a folder, such as ~/Pictures";
  const pathField = h("input", { type: "text", "aria-label": "Folder to add", placeholder });
  const problem = h("p.warning", { role: "alert" });

  /** @param {string} path */
  async function add(path) {
    try {
      await post("/api/folders", { body: { path } });
      pathField.value = "";
      problem.textContent = "";
      refreshStatus();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  }

  async function browse() {
    const path = await pickFolder("Add a folder", "Add this folder", pathField.value);
    if (path) await add(path);
  }

  const controls = [pathField, button("Browse…", browse), h("button.button.primary", {}, "Add")];
  return [form("row", () => add(pathField.value), controls), problem];
}

/** Create the Folders card. */
export function foldersCard() {
  const folders = statusArea(
    (status) => status.folders,
    (status) => (status.folders.length ? status.folders.map(libraryFolderRow) : h("p.welcome", {}, WELCOME)),
  );
  const offlineDrives = statusArea(
    (status) => status.drives_away,
    (status) => status.drives_away.map(offlineDriveRow),
  );
  const watchProblem = statusArea(
    (status) => status.watch_problem,
    (status) => status.watch_problem && h("p.warning", {}, status.watch_problem),
  );
  return section("Folders", null, null, folders, offlineDrives, addFolderForm(), watchProblem);
}
