// What the Groups and Clean up views share: the heading of a group, its members' captions, and the pager.
import { post } from "../api.js";
import { button, h } from "../ui/dom.js";
import { isShown } from "../ui/navigation.js";
import { refreshStatus, status } from "../status.js";
import { badge } from "./tile.js";
import { bytes, counted, dimensions, lastPart, relation, sentence, withCompanions } from "../wording.js";

const REFRESH_MS = 2500;

export function memberCaption(member) {
  return [
    h("b", { title: member.name }, member.name),
    h("span", {}, `${dimensions(member)} · ${bytes(member.size)}`),
    h("span", { title: member.folder }, `in ${lastPart(member.folder)}`),
    member.protected && h("span", {}, "Protected"),
    member.raw_twin && h("span", {}, `Paired with ${member.raw_twin}`),
    member.with?.length > 0 && h("em", {}, withCompanions(member.with)),
  ];
}

export function relationBadge(member, index) {
  if (index === 0) return badge("Keeper", "good");
  return badge(member.confirmed ? "Confirmed by you" : relation(member.proof));
}

export const keeperReason = ({ count, reason }) => `${counted(count, "file")} · Keeper because ${reason}`;

// Why a copy is not suggested, or which file other than the keeper it goes for.
export function holdNote({ kept, suggested, reasons = [] }) {
  const notes = suggested && kept ? [`a copy of ${kept}`] : reasons;
  return notes.map((note) => h("em", {}, sentence(note)));
}

export function card(group, title, summary, tiles, showMore, ...actions) {
  const hidden = group.count - group.members.length;
  return h(
    "section.card.group",
    {},
    h("header", {}, h("h3", {}, title), h("span.help", {}, summary), h(".spacer"), actions),
    h(".grid.small", {}, tiles),
    hidden > 0 && button(`Show more of the other ${hidden.toLocaleString()}`, showMore, "quiet"),
  );
}

// After a cancelled scan, or one from the command line, a short list must not pass for a complete one.
export function uncheckedNotice({ unchecked }) {
  if (!unchecked || status.step) return null;
  const check = button("Check now", () => post("scan").then(refreshStatus));
  return h(".card.notice.row", {}, h("span.spacer", {}, `${counted(unchecked, "picture has", "pictures have")} not been checked for copies yet.`), check);
}

// In a large library, a view first shows a part. It may refresh itself, for as long as nobody has scrolled into it.
export function unfinishedNotice({ final }, reload, mayRefresh = () => false) {
  if (final) return null;
  const text = h("span.spacer", {}, "This is a part so far. The rest of the library is being worked through.");
  const notice = h(".card.notice.row", {}, text, button("Refresh", () => reload()));
  setTimeout(() => isShown(notice) && !scrollY && mayRefresh() && reload(), REFRESH_MS);
  return notice;
}

export function pager({ page, pages }, turnTo) {
  if (pages < 2) return null;
  const turn = (label, next) => {
    const element = button(label, () => (turnTo(next), scrollTo(0, 0)));
    element.disabled = next < 0 || next >= pages;
    return element;
  };
  return h("nav.pager", {}, turn("Previous", page - 1), `Page ${page + 1} of ${pages}`, turn("Next", page + 1));
}
