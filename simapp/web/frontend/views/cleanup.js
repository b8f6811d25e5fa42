import { get, latestOnly, post } from "../parts/api.js";
import { Chooser } from "../parts/cleanup/chooser.js";
import { button, choices, emptyState, fill, h, icon, select } from "../parts/ui/dom.js";
import { pickFolder } from "../parts/ui/folder-picker.js";
import { flawedPanel } from "../parts/cleanup/flawed.js";
import { pager, uncheckedNotice, unfinishedNotice } from "../parts/pictures/group-card.js";
import { CLEANUP_KEYS } from "../parts/ui/key-help.js";
import { announce, reviewPlan } from "../parts/cleanup/plan.js";
import { savingsCard } from "../parts/cleanup/savings.js";
import { notify, onKeys, whenShown } from "../parts/ui/navigation.js";
import { nothingYet, onScanStep, refreshStatus, status } from "../parts/status.js";
import { allSaved } from "../parts/review/verdicts.js";
import { lastPart } from "../parts/wording.js";

const MEMBERS = 24;
const RELATIONS = [["", "Any relation"], ["identical", "Identical"], ["resaved", "Re-saved"], ["edited", "Edited"]];
const SIZES = [["", "Any size"], [1e5, "Over 100 kB"], [1e6, "Over 1 MB"], [1e7, "Over 10 MB"]];
const ORDERS = [["space", "Most space first"], ["size", "Largest file first"], ["copies", "Most copies first"], ["relation", "By relation"], ["folder", "By folder"]];

export function mount(root) {
  let kind = "copies";
  let paging = { page: 0, members: MEMBERS };
  let pages = 1;
  let isOtherList = true;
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
      return { answer: await get(`groups/${kind}`, { ...paging, ...filter }), overview: await getOverview() };
    },
    (answers) => (answers ? show(answers) : showFlawed()),
    (error) => fill(list, emptyState("copies", "Cannot show the groups", error.message)),
  );
  const reload = () => (refreshStatus(), load());
  const onapplied = (outcome) => (undos.push(announce(outcome, reload)), reload());
  const chosenFilter = () => Object.fromEntries(Object.entries(filter).filter(([, value]) => value));
  const getOverview = () => post("cleanup/overview", { ...chosenFilter(), ...chooser.copyMarks });
  const loadOverview = latestOnly(getOverview, showOverview, (error) => notify(error.message));
  const chooser = new Chooser({
    onapplied,
    onmarks: () => kind === "copies" && loadOverview(),
    showMore: () => load({ members: paging.members * 5 }),
    turnPage,
    query: () => ({ ...chosenFilter(), members: paging.members }),
  });
  const flawed = flawedPanel(onapplied);

  function showFlawed() {
    filters.hidden = summary.hidden = true;
    chooser.show([], false);
    fill(list, flawed);
    flawed.load();
  }

  function showPage(page) {
    isOtherList = true;
    return load({ page, members: MEMBERS });
  }

  async function turnPage(by) {
    if (kind === "flawed" || paging.page + by < 0 || paging.page + by >= pages) return;
    await chooser.working(showPage(paging.page + by));
    chooser.moveTo(by > 0 ? 0 : chooser.groups.length - 1, 1);
  }

  function narrow(change) {
    Object.assign(filter, change);
    const pick = async () => narrow({ folder: (await pickFolder("Show one folder", "Show this folder", status.folders[0]?.path)) ?? filter.folder });
    fill(folderFilter, filter.folder ? button([`In ${lastPart(filter.folder)}`, icon("no")], () => narrow({ folder: "" })) : button("Any folder", pick));
    return showPage(0);
  }

  async function preview() {
    const plan = await post("cleanup/preview/all", { ...chosenFilter(), ...chooser.copyMarks });
    const outcome = await reviewPlan(plan, (file, isMarked) => chooser.setMark(file, isMarked));
    if (outcome) onapplied(outcome);
  }

  function showOverview(overview) {
    const isFiltered = Boolean(filter.relation || filter.folder || filter.least_bytes);
    const showFolder = (folder) => narrow({ folder });
    fill(summary, status.files > 0 && savingsCard(overview, { isFiltered, preview, showFolder }));
  }

  function show({ answer, overview }) {
    ({ pages, page: paging.page } = answer);
    filters.hidden = summary.hidden = kind === "bursts";
    showOverview(overview);
    if (isOtherList) chooser.forgetGroups();
    isOtherList = false;
    chooser.show(answer.groups, kind === "bursts");
    const legend = h("p.help.legend", {}, Object.entries(CLEANUP_KEYS).map(([key, meaning]) => h("span", {}, h("kbd", {}, key), meaning)));
    const none = emptyState("yes", kind === "bursts" ? "No bursts" : "No copies", status.step ? "None so far." : null);
    fill(list, uncheckedNotice(answer), unfinishedNotice({ final: answer.final && overview.final }, load, () => kind === "bursts" && !chooser.marks.size), answer.total ? [legend, chooser.element, pager(answer, showPage)] : (nothingYet() ?? none));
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
  onScanStep(root, () => kind === "flawed" || load()); // marks on poor shots would be lost
}
