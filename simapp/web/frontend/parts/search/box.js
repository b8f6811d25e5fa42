// Draw a box on a picture, by pointer or by keys.
import { pictureUrl } from "../api.js";
import { button, h } from "../ui/dom.js";
import { openDialog } from "../ui/navigation.js";

const STEP = 0.02;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const within = (value, low, high) => Math.max(low, Math.min(high, value));

// A box is left, top, width and height in the picture's pixels. `use` gets it, or null for the whole picture.
export function drawBox(picture, box, use) {
  const sides = [picture.width, picture.height, picture.width, picture.height];
  let shares = box?.map((value, index) => value / sides[index]) ?? [0.25, 0.25, 0.5, 0.5];
  let start = null;
  const frame = h(".box");
  const image = h("img", { src: pictureUrl(picture, "preview"), alt: picture.name, draggable: "false" });
  const area = h(".box-area", { tabindex: 0, "aria-label": "The box", style: `--shape: ${picture.width / picture.height}` }, image, frame);

  function show([x, y, width, height]) {
    [width, height] = [within(width, STEP, 1), within(height, STEP, 1)];
    shares = [within(x, 0, 1 - width), within(y, 0, 1 - height), width, height];
    ["left", "top", "width", "height"].forEach((name, index) => (frame.style[name] = `${100 * shares[index]}%`));
  }

  function at({ clientX, clientY }) {
    const { left, top, width, height } = area.getBoundingClientRect();
    return [within((clientX - left) / width, 0, 1), within((clientY - top) / height, 0, 1)];
  }

  const finish = (chosen) => (dialog.close(), use(chosen));
  const accept = () => finish(shares.map((share, index) => Math.max(index < 2 ? 0 : 1, Math.round(share * sides[index]))));
  area.addEventListener("pointerdown", (event) => ((start = at(event)), area.setPointerCapture(event.pointerId)));
  area.addEventListener("pointerup", () => (start = null));
  area.addEventListener("pointermove", (event) => {
    const [x, y] = at(event);
    if (start) show([Math.min(x, start[0]), Math.min(y, start[1]), Math.abs(x - start[0]), Math.abs(y - start[1])]);
  });
  area.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (move || event.key === "Enter") event.preventDefault();
    if (event.key === "Enter") accept();
    if (move) show(shares.map((share, index) => share + (index > 1 === event.shiftKey ? STEP * move[index % 2] : 0)));
  });

  const help = h("span.help.spacer", {}, "Drag over the part to look for. Arrow keys move the box, and resize it with Shift.");
  const footer = h("footer", {}, help, button("Use the whole picture", () => finish(null)), button("Search for this part", accept, "primary"));
  const dialog = openDialog("wide", "Search for a part", area, footer);
  show(shares);
  area.focus();
}
