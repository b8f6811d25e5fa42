import { download, post, Refused, withQuery } from "../parts/api.js";
import { openCompare } from "../parts/pictures/compare.js";
import { button, choices, fill, h, icon, iconButton } from "../parts/ui/dom.js";
import { filesOf, onFiles } from "../parts/ui/drops.js";
import { fileLine } from "../parts/cleanup/plan.js";
import { badge } from "../parts/pictures/tile.js";
import { upload } from "../parts/pictures/uploads.js";
import { bytes, capitalised, counted, dimensions } from "../parts/wording.js";

const STATUS = {
  present: ["Already there", "good"],
  better: ["Holds more", "bad"],
  unknown: ["Cannot tell", "bad"],
  edited: ["Edited copy", "accent"],
  subject: ["New, same subject", "new"],
  new: ["New", "new"],
  skipped: ["Not checked", "bad"],
};
// Another shot of a known subject is a new picture too.
const FILTERS = { all: "All", present: "Already there", better: "Holds more", unknown: "Cannot tell", edited: "Edited copy", new: "New", skipped: "Not checked" };
const passes = (filter, status) => filter === "all" || filter === status || (filter === "new" && status === "subject");
// A larger companion is sent by name alone, and so counts as one that the library lacks.
const MAX_COMPANION_BYTES = 200e6;
const AT_ONCE = 3;
const SYSTEM_FILES = /(^|\/)(\._|\.DS_Store|\.Spotlight|\.fseventsd|\.thumbnails|\.simapp-|\.nomedia|@eaDir|Thumbs\.db$|desktop\.ini$)/i;
const isClutter = (path) => SYSTEM_FILES.test(path);

function send(path, file, companions) {
  if (file.type.startsWith("video/")) return Promise.reject(new Refused("Videos are not checked."));
  if (!companions.length) return post(withQuery("check", { name: path, modified: file.lastModified }), file);
  const form = new FormData();
  form.append("picture", file);
  for (const each of companions) form.append("companions", each.size > MAX_COMPANION_BYTES ? new Blob() : each, each.name);
  return post(withQuery("check/with-companions", { name: path, modified: file.lastModified }), form);
}

function findingRow({ row, picture, thumbnail, match }, file) {
  const shown = thumbnail ? h("img.small-picture", { src: thumbnail, alt: "" }) : h("span.small-picture");
  const own = h(".file-line", {}, shown, h("div", {}, h("b", { title: row.path }, row.path), h("span", {}, picture ? `${dimensions(picture)} · ${bytes(file.size)}` : bytes(file.size))));
  const evidence = [row.evidence && capitalised(row.evidence), row.status === "subject" && row.score.toFixed(2)].filter(Boolean).join(" · ");
  const compare = match && iconButton("compare", "Compare", async () => openCompare(match, await upload(file)));
  return h(".plan-row.finding", { "data-status": row.status }, own, h("div", {}, badge(...STATUS[row.status]), h("p.help", {}, evidence)), match ? fileLine(match) : h("span"), compare);
}

export function mount(root) {
  let rows = [];
  let waiting = [];
  let total = 0;
  let working = 0;
  let shown = "all";
  const list = h(".findings");
  const notes = h("div");
  const progress = h("span.help.spacer", { role: "status" });
  const kinds = choices("Show", FILTERS, shown, (kind) => ((shown = kind), [...list.children].forEach(sift)));
  const sift = (element) => (element.hidden = !passes(shown, element.dataset.status));

  function tally() {
    for (const each of kinds.children) {
      const count = rows.filter(({ status }) => passes(each.value, status)).length;
      fill(each, `${FILTERS[each.value]} ${count}`);
      each.hidden = each.value === "unknown" && !count;
    }
    progress.textContent = rows.length < total ? `Checking ${rows.length + 1} of ${total}` : `${counted(total, "file")} checked`;
    report.hidden = !total;
    zone.classList.toggle("compact", total > 0);
  }

  async function work() {
    for (working++; waiting.length; ) {
      const [[path, file, companions], batch] = [waiting.shift(), rows];
      const unread = (error) => ({ row: { path, status: "skipped", evidence: error instanceof Refused ? error.message : "It could not be sent." }, notes: [] });
      const answer = await send(path, file, companions).catch(unread);
      if (batch !== rows) continue; // the report was cleared meanwhile
      rows.push(answer.row);
      list.append(findingRow(answer, file));
      sift(list.lastChild);
      if (answer.picture) fill(notes, answer.notes.map((note) => h("p.card.notice", {}, note)));
      tally();
    }
    working--;
  }

  async function take(files) {
    const dropped = files.filter(([path]) => !isClutter(path));
    const byPath = new Map(dropped);
    const companions = new Map(await post("check/companions", { paths: [...byPath.keys()] }));
    const sentAlong = new Set([...companions.values()].flat());
    const withCompanions = ([path, file]) => [path, file, (companions.get(path) ?? []).map((each) => byPath.get(each))];
    const wanted = dropped.filter(([path]) => !sentAlong.has(path)).map(withCompanions);
    waiting = waiting.concat(wanted);
    total += wanted.length;
    tally();
    for (let more = AT_ONCE - working; more > 0; more--) work();
  }

  function chooser(label, more, kind) {
    const onchange = () => (take([...input.files].map((file) => [file.webkitRelativePath || file.name, file])), (input.value = ""));
    const input = h("input", { type: "file", hidden: true, multiple: true, "aria-label": label, onchange, ...more });
    return [button(label, () => input.click(), kind), input];
  }

  const sorted = () => rows.toSorted((a, b) => a.path.localeCompare(b.path));
  const exports = [
    button("Export CSV", async () => download("simapp-check.csv", await post("check/report", { rows: sorted() })), "quiet"),
    button("Export JSON", () => download("simapp-check.json", new Blob([JSON.stringify({ files: sorted() }, null, 1)])), "quiet"),
    button("Clear", () => (([rows, waiting, total] = [[], [], 0]), fill(list), tally())),
  ];
  const words = h("div", {}, h("h2", {}, "Drop pictures or a folder here"), h("p.help", {}, "See which are in your library already. Nothing is added or kept."));
  const zone = h(".drop-zone", {}, icon("picture"), words, h(".row", {}, chooser("Choose files", {}, "plain"), chooser("Choose a folder", { webkitdirectory: true }, "primary")));
  const titles = h(".plan-row.finding.help", {}, h("span", {}, "Incoming"), h("span"), h("span", {}, "In your library"));
  const tagsNote = h("p.help", {}, "A browser does not send the tags that a file manager keeps on a file. The simapp check command compares those too.");
  const report = h("div", {}, h(".toolbar", {}, kinds, progress, exports), notes, h(".card", {}, titles, list), tagsNote);
  root.classList.add("view", "check");
  fill(root, zone, report);
  tally();
  onFiles(root, (transfer) => filesOf(transfer).then(take));
}
