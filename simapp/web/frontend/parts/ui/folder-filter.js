// The button with which Search and Clean up are limited to one folder.

import { currentStatus } from "../status.js";
import { baseName } from "../wording.js";
import { button } from "./controls.js";
import { pickFolder } from "./folder-picker.js";
import { icon } from "./icons.js";

/**
 * Let the user pick a folder, starting from the first folder of the library.
 * @param {string} title
 * @param {string} actionLabel
 */
export function pickLibraryFolder(title, actionLabel) {
  return pickFolder(title, actionLabel, currentStatus().folders.at(0)?.path);
}

/**
 * Create a button that names the chosen folder and clears it, or else offers to pick one.
 * @param {string | undefined} folder
 * @param {{ onPick: () => unknown, onClear: () => unknown }} actions
 */
export function folderFilterButton(folder, { onPick, onClear }) {
  return folder ? button([`In ${baseName(folder)}`, icon("no")], onClear) : button("Any folder", onPick);
}
