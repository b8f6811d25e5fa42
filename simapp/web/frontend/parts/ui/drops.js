// Files that are dropped or pasted anywhere go to the view that wants them: Check while it is shown, and else Search.

import { isShown } from "./navigation.js";

// Marks a drag that began inside the page, such as of a tile on a board.
const INTERNAL_DRAG = "simapp/tile";

/** @typedef {(transfer: DataTransfer, target: Node | null) => unknown} FilesListener */
/** @typedef {{ path: string, file: File }} DroppedFile */

/** @type {{ root: HTMLElement, listener: FilesListener }[]} */
const receivers = [];

/**
 * Let a view take dropped and pasted files. The first view to ask also gets those dropped on views that take none.
 * @param {HTMLElement} root
 * @param {FilesListener} listener Gets the transfer, and the node that it was dropped on.
 */
export function onFiles(root, listener) {
  receivers.push({ root, listener });
}

/**
 * List every file of a drop with its relative path, including those inside folders.
 * @param {DataTransfer} transfer
 * @returns {Promise<DroppedFile[]>}
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter((entry) => entry != null);
  if (!entries.length) return [...transfer.files].map((file) => ({ path: file.name, file }));
  const found = [];
  // The list grows during the loop, as folders are read.
  for (const entry of entries) {
    if (entry.isFile) {
      found.push({ path: entry.fullPath.slice(1), file: await readFile(/** @type {FileSystemFileEntry} */ (entry)) });
    } else if (entry.isDirectory) {
      const children = await readFolder(/** @type {FileSystemDirectoryEntry} */ (entry));
      for (const child of children) entries.push(child);
    }
  }
  return found;
}

/**
 * @param {FileSystemFileEntry} entry
 * @returns {Promise<File>}
 */
function readFile(entry) {
  return new Promise((resolve, reject) => entry.file(resolve, reject));
}

/**
 * List a folder's entries. The browser gives them in batches, and then an empty one.
 * @param {FileSystemDirectoryEntry} folder
 */
async function readFolder(folder) {
  const reader = folder.createReader();
  const entries = [];
  while (true) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}

function currentReceiver() {
  return receivers.find(({ root }) => isShown(root)) ?? receivers.at(0);
}

/**
 * @param {DataTransfer | null} transfer
 * @returns {transfer is DataTransfer}
 */
function hasOutsideFiles(transfer) {
  if (!transfer) return false;
  return transfer.types.includes("Files") && !transfer.types.includes(INTERNAL_DRAG);
}

function clearHighlight() {
  for (const { root } of receivers) root.classList.remove("dropping");
}

document.addEventListener("dragstart", (event) => event.dataTransfer?.setData(INTERNAL_DRAG, ""));

document.addEventListener("dragover", (event) => {
  if (!hasOutsideFiles(event.dataTransfer)) return;
  event.preventDefault();
  currentReceiver()?.root.classList.add("dropping");
});

document.addEventListener("dragleave", (event) => {
  const hasLeftTheWindow = !event.relatedTarget;
  if (hasLeftTheWindow) clearHighlight();
});

document.addEventListener("drop", (event) => {
  if (!hasOutsideFiles(event.dataTransfer)) return;
  event.preventDefault();
  clearHighlight();
  currentReceiver()?.listener(event.dataTransfer, event.target instanceof Node ? event.target : null);
});

document.addEventListener("paste", ({ clipboardData }) => {
  const receiver = currentReceiver();
  if (clipboardData?.files.length && receiver && isShown(receiver.root)) {
    receiver.listener(clipboardData, document.body);
  }
});
