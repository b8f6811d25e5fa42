import { get, latestOnly } from "../parts/api.js";
import { Chooser } from "../parts/chooser.js";
import { button, choices, emptyState, fill, h, icon, select } from "../parts/dom.js";
import { pickFolder } from "../parts/folder-picker.js";
import { flawedPanel } from "../parts/flawed.js";
import { pager, uncheckedNotice, unfinishedNotice } from "../parts/group-card.js";
import { CLEANUP_KEYS } from "../parts/keys.js";
import { announce, previewPlan } from "../parts/plan.js";
import { onKeys, whenShown } from "../parts/shell.js";
import { nothingYet, onScanStep, refreshStatus, status } from "../parts/status.js";
import { allSaved } from "../parts/verdicts.js";
import { bytes, counted, lastPart } from "../parts/words.js";

const MEMBERS = 24;
const RELATIONS = [["", "Any relation"], ["identical", "Identical"], ["resaved", "Re-saved"], ["edited", "Edited"]];
const SIZES = [["", "Any size"], [1e5, "Over 100 kB"], [1e6, "Over 1 MB"], [1e7, "Over 10 MB"]];
const ORDERS = [["space", "Most space first"], ["size", "Largest file first"], ["copies", "Most copies first"], ["relation", "By relation"], ["folder", "By folder"]];

export function mount(root) {
  let kind = "copies";
  let paging = { page: 0, members: MEMBERS };
  let pages = 1;
  const filter = {};
  const undos = [];
  const summary = h("div");
  const list = h("div");
  const folderFilter = h(".row");

  const load = latestOnly(
    async (change = {}) => {
      paging = { ...paging, ...change };
      await allSaved();
      if (kind === "flawed") return null;
      return { answer: await get(`groups/${kind}`, { ...paging, ...filter }), overview: await get("cleanup", filter) };
    },
    (answers) => (answers ? show(answers) : showFlawed()),
    (error) => fill(list, emptyState("copies", "Cannot show the groups", error.message)),
  );
  const reload = () => (refreshStatus(), load());
  const onapplied = (outcome) => (undos.push(announce(outcome, reload)), reload());
  const chooser = new Chooser({ reload, onapplied, showMore: () => load({ members: paging.members * 5 }), turnPage });
  const flawed = flawedPanel(onapplied);

  function showFlawed() {
    filters.hidden = summary.hidden = true;
    chooser.show([], false);
    fill(list, flawed);
    flawed.load();
  }

  async function turnPage(by) {
    if (kind === "flawed" || paging.page + by < 0 || paging.page + by >= pages) return;
    await chooser.working(load({ page: paging.page + by, members: MEMBERS }));
    chooser.moveTo(by > 0 ? 0 : chooser.groups.length - 1, 1);
  }

  function narrow(change) {
    Object.assign(filter, change);
    const pick = async () => narrow({ folder: (await pickFolder("Show one folder", "Show this folder", status.folders[0]?.path)) ?? filter.folder });
    fill(folderFilter, filter.folder ? button([`In ${lastPart(filter.folder)}`, icon("no")], () => narrow({ folder: "" })) : button("Any folder", pick));
    return load({ page: 0, members: MEMBERS });
  }

  function headline({ files, bytes: size, folders, final }) {
    const scope = filter.relation || filter.folder || filter.least_bytes ? " with these filters" : "";
    const title = files ? `${final ? "" : "At least "}${bytes(size)} can be freed${scope}` : `Nothing to clear in one go${scope}`;
    const text = files ? `${counted(files, "file is", "files are")} identical to a kept file, or a re-save of one.` : "Edited copies go only when you mark them.";
    const repeated = ({ folder, original, files: count, bytes: held }) =>
      h(
        ".row.repeated",
        {},
        icon("folder"),
        h("span.spacer", {}, `All ${count} pictures (${bytes(held)}) in `, h("b", { title: folder }, lastPart(folder)), " are also in ", h("b", { title: original }, lastPart(original))),
        button("Show", () => narrow({ folder }), "quiet"),
      );
    const clear = files > 0 && button("Preview the clean-up", () => previewPlan(filter, chooser.isSpared, onapplied), "primary");
    const words = h(".spacer", {}, h("h2", {}, title), h("p.help", {}, text, status.step && " The scan is still running."));
    return h("section.card.headline", {}, h(".row", {}, words, clear), folders.map(repeated));
  }

  function show({ answer, overview }) {
    ({ pages, page: paging.page } = answer);
    filters.hidden = summary.hidden = kind === "bursts";
    fill(summary, status.files > 0 && headline(overview));
    chooser.show(answer.groups, kind === "bursts");
    const legend = h("p.help.legend", {}, Object.entries(CLEANUP_KEYS).map(([key, meaning]) => h("span", {}, h("kbd", {}, key), meaning)));
    const none = emptyState("yes", kind === "bursts" ? "No bursts" : "No copies", status.step ? "None so far." : null);
    fill(list, uncheckedNotice(answer), unfinishedNotice({ final: answer.final && overview.final }, load, () => kind === "bursts" && !chooser.marks.size), answer.total ? [legend, chooser.element, pager(answer, (page) => load({ page, members: MEMBERS }))] : (nothingYet() ?? none));
  }

  const filters = h(
    ".row",
    {},
    select("Relation", RELATIONS, (relation) => narrow({ relation })),
    folderFilter,
    select("Size", SIZES, (least) => narrow({ least_bytes: least })),
    select("Order", ORDERS, (order) => narrow({ order })),
  );
  const kinds = choices("Kind", { copies: "Copies", bursts: "Bursts", flawed: "Poor shots" }, kind, (chosen) => {
    if (chosen !== kind) chooser.show([], chosen === "bursts"), fill(list, h(".empty", {}, h("span.spinner")));
    kind = chosen;
    narrow({});
  });
  root.classList.add("view");
  fill(root, h(".toolbar", {}, kinds, h(".spacer"), filters), summary, list);
  onKeys(root, { ...chooser.keys, z: () => undos.pop()?.() });
  whenShown(root, () => narrow({}));
  onScanStep(root, () => kind === "flawed" || load()); // marks on poor shots would be lost;
}
