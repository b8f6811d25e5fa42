// The colour swatches with which a search is ranked or filtered.

import { currentStatus } from "../status.js";
import { fill, h } from "../ui/dom.js";
import { capitalise } from "../wording.js";

const PRESET_COLOURS = {
  red: "#d22b2b",
  orange: "#ee8626",
  yellow: "#f0cf33",
  green: "#4c9a3b",
  teal: "#1f9c9a",
  "sky blue": "#86bde8",
  blue: "#2a5cc0",
  purple: "#7d4aa8",
  pink: "#ec8fb5",
  brown: "#7a5033",
  beige: "#d9c4a0",
  white: "#f7f7f5",
  grey: "#8b8b8d",
  black: "#121214",
};

/**
 * Create a button that is a patch of one colour.
 * @param {string} colour
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function swatch(colour, label, onclick) {
  const style = `background: ${colour}`;
  return h("button.swatch", { type: "button", title: label, "aria-label": label, style, onclick });
}

/**
 * Create the preset swatches and a field for any other colour. Its `show` function marks the chosen colours.
 * @param {(colours: string[]) => unknown} onChange
 */
export function colourPicker(onChange) {
  /** @type {string[]} */
  let chosen = [];
  const presets = new Map(
    Object.entries(PRESET_COLOURS).map(([name, colour]) => [
      colour,
      swatch(colour, capitalise(name), () => toggle(colour)),
    ]),
  );
  const customSwatches = h(".swatches");
  const field = h("input", { type: "color", title: "Another colour", "aria-label": "Another colour" });
  field.addEventListener("change", () => toggle(field.value));

  /** @param {string} colour */
  function toggle(colour) {
    if (chosen.includes(colour)) onChange(chosen.filter((other) => other !== colour));
    else onChange([...chosen, colour].slice(-currentStatus().limits.query_colours));
  }

  /** @param {string} colour */
  function customSwatch(colour) {
    const element = swatch(colour, `Remove ${colour}`, () => toggle(colour));
    element.setAttribute("aria-pressed", "true");
    return element;
  }

  /** @param {string[]} colours */
  function show(colours) {
    chosen = colours;
    for (const [colour, element] of presets) element.setAttribute("aria-pressed", String(colours.includes(colour)));
    fill(customSwatches, colours.filter((colour) => !presets.has(colour)).map(customSwatch));
  }

  const presetSwatches = h(".swatches", { role: "group", "aria-label": "Colours" }, [...presets.values()]);
  return { elements: [presetSwatches, customSwatches, field], show };
}
