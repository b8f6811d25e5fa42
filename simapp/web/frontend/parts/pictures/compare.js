// Two pictures against each other: side by side, flipped in place, or as a map of what differs.
import { areaOf, cornersOf, toMatrix } from "./affine.js";
import { get, pictureUrl } from "../api.js";
import { button, choices, fill, h, svg } from "../ui/dom.js";
import { factList } from "./preview.js";
import { onKeys, openDialog } from "../ui/navigation.js";
import { badge } from "./tile.js";
import { facts, relation } from "../wording.js";
import { LinkedZoom } from "./zoom.js";

const MODES = { side: "Side by side", flip: "Flip", difference: "Difference" };
const SAME = new DOMMatrix();

// The outline of the other picture, where it is a part of this one.
function outline(picture, fromOther) {
  if (areaOf(fromOther) > 0.995) return null;
  const points = cornersOf(fromOther).map(({ x, y }) => `${x * picture.width},${y * picture.height}`);
  return svg("svg", { class: "outline", viewBox: `0 0 ${picture.width} ${picture.height}` }, svg("polygon", { points: points.join(" ") }));
}

export function factsSideBySide(a, b, names = null) {
  const [left, right] = [facts(a), facts(b)];
  const shown = (names ?? Object.keys(left)).filter((name) => left[name] || right[name]);
  const differs = (name) => name !== "Name" && (left[name] || "") !== (right[name] || "");
  return [left, right].map((side) => factList(shown.map((name) => [name, side[name]]), differs));
}

export async function openCompare(a, b) {
  const { proof, transform } = await get(`compare/${a.sha}/${b.sha}`);
  const toB = toMatrix(transform);
  const [imageA, imageB] = [a, b].map((each) => h("img", { src: pictureUrl(each, "preview"), alt: each.name, draggable: "false" }));
  const stage = h(".panes");
  const label = h("span.help");
  let mode = "side";
  let flipped = false;

  const zoom = new LinkedZoom(a, () => {
    if (zoom.zoom === 1 || imageA.src.endsWith("full")) return;
    imageA.src = pictureUrl(a, "full");
    imageB.src = pictureUrl(b, "full");
  });

  function show(next) {
    modes.show((mode = next));
    zoom.clear();
    imageB.style.cssText = "";
    if (mode === "side") {
      label.textContent = "Scroll to zoom, drag to move.";
      const isCopy = proof.relation !== "none";
      fill(stage, zoom.pane(a, SAME, imageA, isCopy && outline(a, toB.inverse())), zoom.pane(b, toB, imageB, isCopy && outline(b, toB)));
    } else if (mode === "flip") {
      const ontoA = new DOMMatrix().scale(a.width, a.height).multiply(toB.inverse()).scale(1 / b.width, 1 / b.height);
      imageB.style.cssText = `width: ${b.width}px; height: ${b.height}px; transform: ${ontoA}; visibility: ${flipped ? "visible" : "hidden"}`;
      label.textContent = `Showing the ${flipped ? "right" : "left"} picture, ${(flipped ? b : a).name}.`;
      fill(stage, zoom.pane(a, SAME, imageA, imageB));
    } else {
      label.textContent = "What differs glows.";
      const map = h("img", { src: `api/compare/${a.sha}/${b.sha}/difference`, alt: "Map of the differences", draggable: "false" });
      fill(stage, zoom.pane(a, SAME, map));
    }
    imageA.style.opacity = mode === "flip" && flipped ? 0.2 : 1;
    flipButton.hidden = mode !== "flip";
  }

  const flip = () => ((flipped = !flipped), show("flip"));
  const toggleZoom = () => zoom.zoomTo(zoom.zoom > 1 ? 1 : zoom.actualSize);
  const modes = choices("View", MODES, mode, show);
  const flipButton = button("Other picture", flip, "plain", "F");
  const verdict = badge(relation(proof), proof.relation === "none" ? "bad" : "accent");
  const bar = h(".toolbar", {}, modes, flipButton, label, h(".spacer"), verdict, button("Zoom", toggleZoom, "plain", "1"));
  const dialog = openDialog("full.compare", "Compare", bar, stage, h(".two", {}, factsSideBySide(a, b)));
  onKeys(dialog, { s: () => show("side"), f: flip, " ": flip, d: () => show("difference"), 1: toggleZoom });
  show(mode);
}
