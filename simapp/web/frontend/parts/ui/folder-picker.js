// A dialog for choosing a folder on the machine that runs the server.

/** @import { FolderListing } from "../../types.js" */

import { post } from "../api.js";
import { button, form, iconButton } from "./controls.js";
import { openDialog, whenClosed } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {string} path If it is empty, the server lists the user's Pictures or home folder. */
function listFolder(path) {
  return post("/api/browse", { body: { path } });
}

/**
 * Let the user browse to a folder, or type its path.
 * @param {string} title
 * @param {string} actionLabel
 * @param {string} [start] The folder to show first, if it exists.
 * @returns {Promise<string | null>} The chosen path, or null if the user cancelled.
 */
export async function pickFolder(title, actionLabel, start = "") {
  const firstListing = await listFolder(start).catch(() => listFolder(""));
  const pathField = h("input", { type: "text", "aria-label": "Folder" });
  const up = h(".row");
  const list = h(".folder-list");

  /** @param {string} path */
  async function enter(path) {
    show(await listFolder(path));
  }

  /** @param {FolderListing} listing */
  function show({ path, parent, folders }) {
    pathField.value = path;
    fill(up, parent && iconButton("up", "Up one folder", () => enter(parent)));
    const rows = folders.map((folder) =>
      h("button", { type: "button", onclick: () => enter(folder.path) }, icon("folder"), folder.name),
    );
    fill(list, rows.length ? rows : h("p.help", {}, "No folders in here."));
  }

  show(firstListing);
  const pathBar = form("row", () => enter(pathField.value), up, pathField);
  const cancel = button("Cancel", () => dialog.close());
  const choose = button(actionLabel, () => dialog.close("chosen"), "primary");
  const dialog = openDialog("small", title, pathBar, list, h("footer", {}, cancel, choose));
  return (await whenClosed(dialog)) ? pathField.value : null;
}
