// Elements are built here and never from markup, so a file's name is always text.

export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") element.style.cssText = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === ""));
  return element;
}

const ICONS = {
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  picture: "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM3 17l6-6 5 5 2-2 5 5M16 8.5v.5",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  yes: "M5 12.5l4.5 4.5L19 7.5",
  no: "M6 6l12 12M18 6L6 18",
  copies: "M9 9h11v11H9zM5 15H4V4h11v1",
  compare: "M3 6h7.5v12H3zM13.5 6H21v12h-7.5z",
  keep: "M12 4l2.4 5.2 5.6.7-4.1 3.9 1 5.6-4.9-2.7-4.9 2.7 1-5.6L4 9.9l5.6-.7z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  restore: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  board: "M7 4h10a1 1 0 0 1 1 1v15l-6-4-6 4V5a1 1 0 0 1 1-1z",
  crop: "M7 3v14h14M3 7h14v14",
  sliders: "M4 8h9M19 8h1M4 16h1M11 16h9M16 5v6M8 13v6",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  chain: "M3 9h5v6H3zM16 9h5v6h-5zM10 12h.5M13.5 12h.5",
  up: "M12 19V5M6 11l6-6 6 6",
};

export function icon(name) {
  return svg("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

export function button(label, onclick, kind = "plain", key = null) {
  return h(`button.button.${kind}`, { type: "button", onclick }, label, key && h("kbd", { "aria-hidden": "true" }, key));
}

export function iconButton(name, label, onclick) {
  return h(`button.icon-button.is-${name}`, { type: "button", title: label, "aria-label": label, onclick }, icon(name));
}

export function choices(label, options, current, onchoose) {
  const buttons = Object.entries(options).map(([value, title]) =>
    h("button", { type: "button", value, onclick: () => (group.show(value), onchoose(value)) }, title),
  );
  const group = h(".choices", { role: "group", "aria-label": label }, buttons);
  group.show = (value) => buttons.forEach((each) => each.setAttribute("aria-pressed", each.value === value));
  group.show(current);
  return group;
}

export function select(label, options, onchoose) {
  const entries = options.map(([value, title]) => h("option", { value }, title));
  return h("select", { "aria-label": label, onchange: (event) => onchoose(event.target.value) }, entries);
}

export const section = (title, help, actions, ...content) =>
  h("section.card", {}, h("header", {}, h("h3", {}, title), h("span.help.spacer", {}, help), actions), content);

export function table(titles, rows) {
  const head = h("thead", {}, h("tr", {}, titles.map((title) => h("th", {}, title))));
  return h("table", {}, head, h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));
}

export function emptyState(iconName, title, text, ...actions) {
  return h(".empty", {}, icon(iconName), h("h2", {}, title), text && h("p", {}, text), h(".row", {}, actions));
}

// Adds items a batch at a time, as the end of the list nears the screen. `more` says whether any are left.
export function lazily(container, more) {
  const end = h(".list-end");
  const observer = new IntersectionObserver(
    async (entries) => {
      if (!entries.at(-1).isIntersecting) return;
      observer.unobserve(end);
      if (await more()) observer.observe(end);
    },
    { rootMargin: "900px" },
  );
  container.append(end);
  observer.observe(end);
  return container;
}

// `page` gives { pictures, next } for an offset. `render` gets all pictures so far, and the index of one.
export function pagedGrid(page, render, kind = "") {
  const grid = h(`.grid${kind}`);
  const shown = [];
  let offset = 0;
  return lazily(h("div", {}, grid), async () => {
    const { pictures, next } = await page(offset);
    const first = shown.push(...pictures) - pictures.length;
    grid.append(...pictures.map((_, index) => render(shown, first + index)));
    return (offset = next) != null;
  });
}

export function lazyList(list, items, render, batch = 60) {
  let shown = 0;
  const more = () => {
    list.append(...items.slice(shown, shown + batch).map((item, index) => render(item, shown + index)));
    shown += batch;
    return shown < items.length;
  };
  const wrapper = h("div", {}, list);
  return more() ? lazily(wrapper, more) : wrapper;
}
