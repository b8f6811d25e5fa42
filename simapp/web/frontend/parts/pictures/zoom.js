// Panes that zoom and pan together, each showing the same place in the scene.
import { areaOf, mapPoint } from "./affine.js";
import { h } from "../ui/dom.js";

const MOST_MAGNIFICATION = 8;

export class LinkedZoom {
  zoom = 1;
  centre = { x: 0.5, y: 0.5 };
  panes = [];

  constructor(first, onchange) {
    this.first = first;
    this.onchange = onchange;
    this.resizes = new ResizeObserver(() => this.draw());
  }

  // `toPicture` maps the first picture to this pane's. `layers` are laid out in this picture's own pixels.
  pane(picture, toPicture, ...layers) {
    const canvas = h(".canvas", { style: `width: ${picture.width}px; height: ${picture.height}px` }, layers);
    const element = h(".pane", {}, canvas);
    const pane = { picture, toPicture, canvas, element, scale: 1 };
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomTo(this.zoom * Math.exp(-event.deltaY / 400), pane, event);
    });
    element.addEventListener("dblclick", (event) => this.zoomTo(this.zoom > 1 ? 1 : this.actualSize, pane, event));
    element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    element.addEventListener("pointermove", (event) => event.buttons && this.shift(pane, -event.movementX, -event.movementY));
    this.panes.push(pane);
    this.resizes.observe(element);
    return element;
  }

  clear() {
    this.panes = [];
    this.resizes.disconnect();
  }

  // The zoom at which the most detailed picture shows each of its pixels.
  get actualSize() {
    return Math.max(2, ...this.panes.map((pane) => this.density(pane) / this.fit(this.panes[0])));
  }

  zoomTo(zoom, pane = null, event = null) {
    zoom = Math.min(Math.max(1, zoom), this.actualSize * MOST_MAGNIFICATION);
    if (pane) {
      const box = pane.element.getBoundingClientRect();
      const kept = 1 - this.zoom / zoom; // so that the place under the pointer stays there
      this.shift(pane, (event.clientX - box.x - box.width / 2) * kept, (event.clientY - box.y - box.height / 2) * kept);
    }
    this.zoom = zoom;
    if (zoom === 1) this.centre = { x: 0.5, y: 0.5 };
    this.draw();
  }

  shift({ picture, toPicture, scale }, right, down) {
    const here = mapPoint(toPicture, this.centre);
    const there = { x: here.x + right / scale / picture.width, y: here.y + down / scale / picture.height };
    const { x, y } = mapPoint(toPicture.inverse(), there);
    this.centre = { x: Math.min(1, Math.max(0, x)), y: Math.min(1, Math.max(0, y)) };
    this.draw();
  }

  fit({ element, picture }) {
    return Math.min(element.clientWidth / picture.width, element.clientHeight / picture.height);
  }

  // A pane's pixels for each pixel of the first picture.
  density({ picture, toPicture }) {
    return Math.sqrt((areaOf(toPicture) * picture.width * picture.height) / (this.first.width * this.first.height));
  }

  draw() {
    for (const pane of this.panes) {
      const { picture, element, canvas } = pane;
      const linked = (this.fit(this.panes[0]) * this.zoom) / this.density(pane);
      pane.scale = this.zoom === 1 ? this.fit(pane) : linked;
      const centre = this.zoom === 1 ? { x: 0.5, y: 0.5 } : mapPoint(pane.toPicture, this.centre);
      const x = element.clientWidth / 2 - centre.x * picture.width * pane.scale;
      const y = element.clientHeight / 2 - centre.y * picture.height * pane.scale;
      canvas.style.transform = `translate(${x}px, ${y}px) scale(${pane.scale})`;
      canvas.style.setProperty("--scale", pane.scale);
    }
    this.onchange();
  }
}
