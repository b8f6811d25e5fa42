// Building elements. They are never made from markup, so a file's name is always text.

/** @import { Attributes, Content, ElementOf } from "../../types.js" */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** Give the element that holds the whole app. The style sheets apply only inside it. */
export function appRoot() {
  return /** @type {HTMLElement} */ (document.getElementById("simapp"));
}

/**
 * Create an HTML element, in the manner of hyperscript: `h("p.help", { role: "status" }, "Saved.")`.
 * @template {string} Selector
 * @param {Selector} selector The tag and the classes. Without a tag, it is a `div`.
 * @param {Attributes} [attributes] `onclick` and the like add listeners. False and null leave an attribute out.
 * @param {Content[]} content
 * @returns {ElementOf<Selector>}
 */
export function h(selector, attributes = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style") element.style.cssText = String(value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, content);
  return /** @type {ElementOf<Selector>} */ (element);
}

/**
 * Create an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes, ...content) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, content);
  return element;
}

/**
 * Replace the children of an element. Lists are flattened and false values skipped, so `isShown && child` is allowed.
 * @param {Element} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren(...flatten(content));
}

/**
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  return content ? [content] : [];
}
