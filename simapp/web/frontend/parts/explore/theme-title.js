// The title of an open theme, which is a field for renaming it.

/** @import { Theme } from "../../types.js" */

import { post } from "../api.js";
import { messageOf } from "../helpers.js";
import { button } from "../ui/controls.js";
import { notify } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/**
 * Create the title of a theme. Enter or leaving the field saves a new name, and Escape drops it.
 * @param {Theme} theme A rename changes its `name`.
 * @param {number} maxCharacters
 * @param {() => unknown} onRenamed
 */
export function themeTitle(theme, maxCharacters, onRenamed) {
  const field = h("input.title", {
    type: "text",
    value: theme.name,
    "aria-label": "Name of the theme",
    maxlength: maxCharacters,
    onchange: rename,
  });
  field.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") field.value = theme.name;
    if (event.key === "Escape" || event.key === "Enter") field.blur();
  });

  async function rename() {
    if (field.value === theme.name) return;
    try {
      const { name } = await post("/api/theme/name", { body: { picture: theme.picture, name: field.value } });
      theme.name = name;
      onRenamed();
    } catch (error) {
      notify(messageOf(error));
    }
    field.value = theme.name;
  }

  function edit() {
    field.focus();
    field.select();
  }

  return h(".theme-title", {}, field, button("Rename", edit, "quiet"));
}
