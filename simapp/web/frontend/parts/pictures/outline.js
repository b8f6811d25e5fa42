// An outline around a part of a picture, laid over the image.

/** @import { Box } from "../../types.js" */

const SVG = "http://www.w3.org/2000/svg";

/**
 * Create the outline of a box. It fills its container in the way that the image under it does.
 * @param {{ width: number, height: number }} picture
 * @param {Box} box
 * @param {"cover" | "contain"} fit The image's `object-fit`.
 */
export function outline(picture, [x, y, width, height], fit) {
  const overlay = document.createElementNS(SVG, "svg");
  overlay.classList.add("outline");
  overlay.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
  overlay.setAttribute("preserveAspectRatio", fit === "cover" ? "xMidYMid slice" : "xMidYMid meet");
  overlay.setAttribute("aria-hidden", "true");
  const rectangle = document.createElementNS(SVG, "rect");
  for (const [name, value] of Object.entries({ x, y, width, height })) rectangle.setAttribute(name, String(value));
  overlay.append(rectangle);
  return overlay;
}
