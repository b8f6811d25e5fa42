import { post } from "./api.js";
import { button, fill, h, icon, iconButton } from "./dom.js";
import { openDialog } from "./shell.js";

// Resolves to the chosen path, or to null.
export async function pickFolder(title, action, start = "") {
  const first = await post("browse", { path: start }).catch(() => post("browse", { path: "" }));
  const place = h(".row.place");
  const list = h(".folder-list");
  let current;

  function show({ path, parent, folders }) {
    current = path;
    const enter = (next) => post("browse", { path: next }).then(show);
    fill(place, parent && iconButton("up", "Up one folder", () => enter(parent)), h("span", {}, path));
    const rows = folders.map((each) => h("button", { type: "button", onclick: () => enter(each.path) }, icon("folder"), each.name));
    fill(list, rows.length ? rows : h("p.help", {}, "No folders in here."));
  }
  show(first);

  const choose = button(action, () => dialog.close("chosen"), "primary");
  const dialog = openDialog("small", title, place, list, h("footer", {}, button("Cancel", () => dialog.close()), choose));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue ? current : null)));
}
