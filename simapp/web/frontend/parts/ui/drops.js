// Files that are dropped or pasted anywhere go to the view that wants them: Check while it is shown, and else Search.
import { isShown } from "./navigation.js";

const takers = [];
const taker = () => takers.find(({ root }) => isShown(root)) ?? takers[0];
const hasFiles = (event) => event.dataTransfer.types.includes("Files") && !event.dataTransfer.types.includes("simapp/tile");
const settle = () => takers.forEach(({ root }) => root.classList.remove("dropping"));

// `take` gets the DataTransfer, and the element that it was dropped on.
export const onFiles = (root, take) => takers.push({ root, take });

document.addEventListener("dragstart", (event) => event.dataTransfer.setData("simapp/tile", ""));
document.addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), taker()?.root.classList.add("dropping")));
document.addEventListener("dragleave", (event) => event.relatedTarget || settle());
document.addEventListener("drop", (event) => hasFiles(event) && (event.preventDefault(), settle(), taker()?.take(event.dataTransfer, event.target)));
document.addEventListener("paste", ({ clipboardData }) => clipboardData.files.length && taker() && isShown(taker().root) && taker().take(clipboardData, document.body));

// Every file of a drop, those inside folders included, as [path, file].
export async function filesOf(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
  if (!entries.length) return [...transfer.files].map((file) => [file.name, file]);
  const found = [];
  for (const entry of entries) {
    if (entry.isFile) found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]);
    const reader = entry.isDirectory && entry.createReader();
    for (let more; reader && (more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) entries.push(...more);
  }
  return found;
}
