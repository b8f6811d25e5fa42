import { get, latestOnly, post, remove } from "../parts/api.js";
import { cover } from "../parts/pictures/covers.js";
import { button, emptyState, fill, h, iconButton } from "../parts/ui/dom.js";
import { pickFolder } from "../parts/ui/folder-picker.js";
import { openPreview } from "../parts/pictures/preview.js";
import { ask, goTo, notify, receive, showRefused, whenShown } from "../parts/ui/navigation.js";
import { badge, tile } from "../parts/pictures/tile.js";
import { counted } from "../parts/wording.js";

export function mount(root) {
  let opened = null;
  const open = (id) => ((opened = id), load());
  const load = latestOnly(
    () => get(opened ? `boards/${opened}` : "boards"),
    (answer) => (Array.isArray(answer) ? showAll(answer) : showBoard(answer)),
    (error) => (notify(error.message), opened && open(null)),
  );

  function showAll(boards) {
    const none = emptyState("board", "No boards yet", "Keep what you find: the bookmark on any picture adds it to a board.", button("Search", () => goTo("search"), "primary"));
    fill(root, boards.length ? h(".covers", {}, boards.map((board) => cover(board.name, board.count, board.pictures, () => open(board.id)))) : none);
  }

  function showBoard({ id, name, pictures }) {
    const route = `boards/${id}`;
    const put = (picture, position) => post(`${route}/pictures`, { pictures: [picture.sha], position }).then(load);
    let dragged = null;

    async function shift(index, by, label) {
      await put(pictures[index], index + by);
      root.querySelectorAll(".tile")[index + by]?.querySelector(`[aria-label="${label}"]`)?.focus();
    }

    async function takeOff(picture, index) {
      await remove(`${route}/pictures/${picture.sha}`).then(load);
      notify(`Took ${picture.name} off the board.`, button("Undo", () => put(picture, index), "quiet"));
    }

    function boardTile(picture, index) {
      const arrow = (side, by, label) => pictures[index + by] && iconButton(side, label, () => shift(index, by, label));
      const element = tile(picture, {
        open: () => openPreview(pictures, index),
        corner: !picture.id && badge("Not in the library"),
        actions: [arrow("left", -1, "Move earlier"), arrow("right", 1, "Move later"), h(".spacer"), iconButton("no", "Take off the board", () => takeOff(picture, index))],
      });
      element.querySelector(".photo").draggable = true;
      element.addEventListener("dragstart", () => (dragged = picture));
      element.addEventListener("dragend", () => (dragged = null));
      element.addEventListener("dragover", (event) => dragged && event.preventDefault());
      element.addEventListener("drop", (event) => dragged && (event.preventDefault(), put(dragged, index)));
      return element;
    }

    async function exportOriginals() {
      const path = await pickFolder("Export the originals", "Make a folder here");
      const done = path && (await post(`${route}/originals`, { path }));
      if (done) notify(`Copied ${counted(done.written, "file")} to ${done.folder}`), showRefused("could not be copied", done.refused);
    }

    async function deleteBoard() {
      if (await ask(`Delete ${name}?`, "Its pictures stay in your library.", "Delete the board", "danger")) await remove(route).then(() => open(null));
    }

    const title = h("input.title", { type: "text", value: name, "aria-label": "Name of the board", maxlength: 100, onchange: () => post(`${route}/name`, { name: title.value }).then(() => (name = title.value), (error) => ((title.value = name), notify(error.message))) });
    const actions = pictures.length > 0 && [
      button("Export the originals…", exportOriginals),
      h("a.button", { href: `api/${route}/sheet`, download: true }, "Contact sheet"),
      button("More like this board", () => goTo("search", { terms: [{ board: name, weight: 1 }], refined: {} }), "primary"),
    ];
    const bar = h(".toolbar", {}, iconButton("left", "All boards", () => open(null)), title, h("span.help", {}, counted(pictures.length, "picture")), button("Delete", deleteBoard, "quiet"), actions);
    fill(root, bar, pictures.length ? h(".grid.large", {}, pictures.map(boardTile)) : emptyState("board", "This board is empty", "The bookmark on any picture adds it."));
  }

  root.classList.add("view");
  whenShown(root, load);
  receive("boards", ({ id }) => open(id));
}
