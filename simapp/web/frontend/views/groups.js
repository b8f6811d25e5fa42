import { get, latestOnly } from "../parts/api.js";
import { openCompare } from "../parts/pictures/compare.js";
import { button, emptyState, fill, h, icon, iconButton } from "../parts/ui/dom.js";
import { card, keeperReason, memberCaption, pager, relationBadge, uncheckedNotice, unfinishedNotice } from "../parts/pictures/group-card.js";
import { levelPicker } from "../parts/ui/level-picker.js";
import { openPreview } from "../parts/pictures/preview.js";
import { goTo, searchWith, whenShown } from "../parts/ui/navigation.js";
import { nothingYet, onScanStep, status } from "../parts/status.js";
import { badge, tile } from "../parts/pictures/tile.js";
import { allSaved } from "../parts/review/verdicts.js";
import { counted } from "../parts/wording.js";

const MEMBERS = 24;

export function mount(root) {
  let level = "pixel";
  let asked = { page: 0, members: MEMBERS };
  const total = h("span.help");
  const list = h("div");

  function groupCard(group) {
    const { members } = group;
    const compare = (member) => member !== members[0] && button("Compare with the first", () => openCompare(members[0], member));
    const tiles = members.map((member, index) =>
      tile(member, {
        open: () => openPreview(members, index, compare),
        corner: level === "pixel" ? relationBadge(member, index) : member.copy_count > 0 && badge([icon("copies"), `${member.copy_count + 1}`]),
        actions: [
          iconButton("search", "Search with this picture", () => searchWith(member)),
          index > 0 && iconButton("compare", "Compare with the first", () => openCompare(members[0], member)),
        ],
        caption: level === "pixel" && memberCaption(member),
      }),
    );
    const summary = level === "pixel" ? keeperReason(group) : counted(group.count, "picture");
    return card(group, group.name ?? members[0].name, summary, tiles, () => load({ members: asked.members * 5 }));
  }

  function show(answer) {
    total.textContent = answer.total ? counted(answer.total, "group") : "";
    const none = emptyState("copies", "No groups", status.step ? "None so far. The scan is still running." : "No two pictures belong together at this level.");
    fill(list, uncheckedNotice(answer), unfinishedNotice(answer, load, () => true), answer.total ? [answer.groups.map(groupCard), pager(answer, (page) => load({ page, members: MEMBERS }))] : (nothingYet() ?? none));
  }

  const load = latestOnly(
    async (change = {}) => {
      asked = { ...asked, ...change };
      await allSaved();
      return get(`groups/${level === "pixel" ? "copies" : level}`, asked);
    },
    show,
    (error) => (fill(total), fill(list, emptyState("copies", "No groups yet", error.message))),
  );

  const picker = levelPicker(level, (chosen) => {
    if (chosen === "semantic") return picker.show(level), goTo("explore"); // those groups are the themes
    level = chosen;
    load({ page: 0, members: MEMBERS });
  });
  root.classList.add("view");
  fill(root, h(".toolbar", {}, picker, total), list);
  whenShown(root, load);
  onScanStep(root, load);
}
