import { post } from "../api.js";
import { button, fill, h, icon, iconButton } from "./dom.js";
import { openDialog } from "./navigation.js";

// Resolves to the chosen path, or to null.
export async function pickFolder(title, action, start = "") {
  const first = await post("browse", { path: start }).catch(() => post("browse", { path: "" }));
  const typed = h("input", { type: "text", "aria-label": "Folder" });
  const up = h(".row");
  const list = h(".folder-list");
  const enter = (next) => post("browse", { path: next }).then(show);

  function show({ path, parent, folders }) {
    typed.value = path;
    fill(up, parent && iconButton("up", "Up one folder", () => enter(parent)));
    const rows = folders.map((each) => h("button", { type: "button", onclick: () => enter(each.path) }, icon("folder"), each.name));
    fill(list, rows.length ? rows : h("p.help", {}, "No folders in here."));
  }
  show(first);

  const place = h("form.row", { onsubmit: (event) => (event.preventDefault(), enter(typed.value)) }, up, typed);
  const choose = button(action, () => dialog.close("chosen"), "primary");
  const dialog = openDialog("small", title, place, list, h("footer", {}, button("Cancel", () => dialog.close()), choose));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue ? typed.value : null)));
}
