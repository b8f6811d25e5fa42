// The panel behind "Refine": colours, filters and variety.
import { button, fill, h, icon, select } from "../ui/dom.js";
import { pickFolder } from "../ui/folder-picker.js";
import { status } from "../status.js";
import { capitalised, lastPart } from "../wording.js";

const COLOURS = {
  red: "#d22b2b", orange: "#ee8626", yellow: "#f0cf33", green: "#4c9a3b", teal: "#1f9c9a", "sky blue": "#86bde8", blue: "#2a5cc0",
  purple: "#7d4aa8", pink: "#ec8fb5", brown: "#7a5033", beige: "#d9c4a0", white: "#f7f7f5", grey: "#8b8b8d", black: "#121214",
};
const MOST_COLOURS = 6;
const named = (names) => names.map((name) => [name, capitalised(name)]);
const MENUS = {
  shape: ["Shape", [["", "Any shape"], ...named(["landscape", "portrait", "square", "panorama"])]],
  side: ["Size", [["", "Any size"], ...[500, 1000, 2000, 4000].map((side) => [side, `${side} px or more`]), [-500, "Under 500 px"]]],
  format: ["Format", [["", "Any format"], ...named(["JPEG", "PNG", "HEIC", "WebP", "AVIF", "GIF", "TIFF", "RAW", "JPEG XL", "PSD", "BMP", "PPM"])]],
  quality: ["Quality", [["", "Any quality"], ["flawless", "No flaws"], ["blurred", "Blurred"], ["dark", "Too dark"], ["bright", "Too bright"], ["tiny", "Tiny"]]],
};

export const countRefinements = ({ colours = [], colourFilter, ...rest }) => colours.length + Object.values(rest).filter(Boolean).length;

// As the search route takes them.
export function refinementFields({ colours = [], colourFilter, variety = 0, folder, since, until, shape, side, format, quality }) {
  const list = (value) => (value ? [value] : []);
  const only = {
    folder: folder || null,
    since: since || null,
    until: until || null,
    shapes: list(shape),
    formats: list(format),
    least_side: Math.max(0, side || 0),
    most_side: side < 0 ? -side - 1 : null,
    flawless: quality === "flawless",
    flaws: list(quality !== "flawless" && quality),
    colours: colourFilter ? colours : [],
  };
  return { colours, only, variety };
}

export function swatch(colour, label, onclick) {
  return h("button.swatch", { type: "button", title: label, "aria-label": label, style: `background: ${colour}`, onclick });
}

// Its controls stay in place, so that the focus is not lost to a search. `onchange` gets what has changed.
export function refinePanel(onchange) {
  let colours = [];
  const toggle = (colour) => onchange({ colours: colours.includes(colour) ? colours.filter((each) => each !== colour) : [...colours, colour].slice(-MOST_COLOURS) });
  const usual = Object.entries(COLOURS).map(([name, colour]) => Object.assign(swatch(colour, capitalised(name), () => toggle(colour)), { colour }));
  const own = h(".swatches");
  const picker = h("input", { type: "color", title: "Another colour", "aria-label": "Another colour", onchange: () => toggle(picker.value) });
  const strict = h("input", { type: "checkbox", onchange: () => onchange({ colourFilter: strict.checked }) });
  const variety = h("input", { type: "range", min: 0, max: 1, step: 0.1, onchange: () => onchange({ variety: Number(variety.value) }) });
  const day = (name, label) => h("input", { type: "date", "aria-label": label, max: "9999-12-31", onchange: ({ target }) => !target.value.startsWith("0") && onchange({ [name]: target.value }) });
  const fields = { since: day("since", "Taken from"), until: day("until", "Taken until") };
  const menus = Object.entries(MENUS).map(([name, [label, options]]) => (fields[name] = select(label, options, (value) => onchange({ [name]: value }))));
  const place = h(".row");
  const pick = () => pickFolder("Search one folder", "Search this folder", status.folders[0]?.path).then((folder) => folder && onchange({ folder }));

  const panel = h(
    ".card.refine",
    { hidden: true },
    h(".row", {}, h(".swatches", { role: "group", "aria-label": "Colours" }, usual), own, picker, h("label.row.help", {}, strict, "Only with these colours"), h(".spacer"), h("label.threshold", {}, "Variety", variety)),
    h(".row", {}, place, menus, h("span.help", {}, "Taken"), fields.since, h("span.help", {}, "to"), fields.until),
  );
  panel.show = (chosen) => {
    colours = chosen.colours ?? [];
    usual.forEach((each) => each.setAttribute("aria-pressed", colours.includes(each.colour)));
    fill(own, colours.filter((each) => !Object.values(COLOURS).includes(each)).map((each) => swatch(each, `Remove ${each}`, () => toggle(each))));
    own.querySelectorAll("button").forEach((each) => each.setAttribute("aria-pressed", true));
    for (const [name, field] of Object.entries(fields)) if (field.value !== (chosen[name] ?? "")) field.value = chosen[name] ?? "";
    strict.checked = Boolean(chosen.colourFilter);
    variety.value = chosen.variety ?? 0;
    fill(place, chosen.folder ? button([`In ${lastPart(chosen.folder)}`, icon("no")], () => onchange({ folder: "" })) : button("Any folder", pick));
  };
  return panel;
}
