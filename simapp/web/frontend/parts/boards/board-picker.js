// Put a picture on a board: one that exists, or a new one.
import { get, post } from "../api.js";
import { button, h, icon } from "../ui/dom.js";
import { goTo, notify, openDialog } from "../ui/navigation.js";
import { smallPicture } from "../pictures/tile.js";
import { counted } from "../wording.js";

let lastUsed = null;

export async function addToBoard(picture) {
  const boards = (await get("boards")).sort((a, b) => (b.id === lastUsed) - (a.id === lastUsed));

  async function add({ id, name }) {
    await post(`boards/${id}/pictures`, { pictures: [picture.sha] });
    lastUsed = id;
    dialog.close();
    notify(`Added to ${name}.`, button("Open", () => goTo("boards", { id }), "quiet"));
  }

  const row = (board) =>
    h("button", { type: "button", onclick: () => add(board) }, board.pictures[0] ? smallPicture(board.pictures[0]) : icon("board"), h("b.spacer", {}, board.name), h("span.help", {}, counted(board.count, "picture")));
  const name = h("input", { type: "text", "aria-label": "Name of a new board", placeholder: "A new board", maxlength: 100, required: true });
  const onsubmit = (event) => (event.preventDefault(), post("boards", { name: name.value }).then(add));
  const list = boards.length > 0 && h(".folder-list.board-list", {}, boards.map(row));
  const dialog = openDialog("small", "Add to a board", list, h("form.row", { onsubmit }, name, h("button.button", {}, "Create")));
  (list ? list.firstChild : name).focus();
}
