// What the Groups and Clean up views share: the card of a group, the notices above the list, and the pager.

/** @import { Content, CopyMember } from "../../types.js" */

import { post } from "../api.js";
import { currentStatus, refreshStatus } from "../status.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isShown } from "../ui/navigation.js";
import { formatRelation, pluralise } from "../wording.js";
import { badge } from "./tile.js";

/** How many members of a group are shown at first. */
export const DEFAULT_MEMBERS_SHOWN = 24;
/** "Show more" multiplies the number of members that are shown by this. */
export const SHOW_MORE_FACTOR = 5;
const REFRESH_MS = 2500;

/**
 * Create the badge that says how a member of a copy group relates to the keeper, which is the first member.
 * @param {Partial<Pick<CopyMember, "confirmed" | "proof">>} member
 * @param {number} index
 */
export function relationBadge(member, index) {
  if (index === 0) return badge("Keeper", "good");
  if (member.confirmed) return badge("Confirmed by you");
  return badge(formatRelation(member.proof), member.proof?.relation === "likely" ? "accent" : "plain");
}

/**
 * Say how many files a copy group has, and why its keeper was chosen.
 * @param {{ count: number, reason?: string }} group
 */
export function copyGroupSummary({ count, reason }) {
  return `${pluralise(count, "file")} · Keeper because ${reason}`;
}

/**
 * Create the card that shows a group's tiles.
 * @param {{ count: number, members: unknown[] }} group
 * @param {object} parts
 * @param {string} parts.title
 * @param {string} parts.summary
 * @param {Content} parts.tiles
 * @param {() => unknown} parts.showMore Loads more members, if the group has more than were sent.
 * @param {Content} [parts.actions]
 */
export function groupCard(group, { title, summary, tiles, showMore, actions }) {
  const notShown = group.count - group.members.length;
  const header = h("header", {}, h("h3", {}, title), h("span.help", {}, summary), h(".spacer"), actions);
  const more = notShown > 0 && button(`Show more of the other ${notShown.toLocaleString()}`, showMore, "quiet");
  return h("section.card.group", {}, header, h(".grid.small", {}, tiles), more);
}

/**
 * Warn that some pictures have not been checked for copies.
 * After a cancelled scan, or one from the command line, a short list must not pass for a complete one.
 * @param {number | undefined} unchecked
 */
export function uncheckedNotice(unchecked) {
  if (!unchecked || currentStatus().step) return null;
  const text = `${pluralise(unchecked, "picture has", "pictures have")} not been checked for copies yet.`;
  const check = button("Check now", () => post("/api/scan").then(() => refreshStatus()));
  return h(".card.notice.row", {}, h("span.spacer", {}, text), check);
}

/**
 * Warn that a list is only a part so far, as it is at first in a large library.
 * @param {boolean} isFinal If the list is complete, there is no notice.
 * @param {() => unknown} reload
 * @param {() => boolean} [mayRefresh] Whether to reload unasked, which stops once the page has been scrolled.
 */
export function unfinishedNotice(isFinal, reload, mayRefresh = () => false) {
  if (isFinal) return null;
  const text = h("span.spacer", {}, "This is a part so far. The rest of the library is being worked through.");
  const notice = h(".card.notice.row", {}, text, button("Refresh", reload));
  setTimeout(() => {
    if (isShown(notice) && !scrollY && mayRefresh()) reload();
  }, REFRESH_MS);
  return notice;
}

/**
 * Create the Previous and Next buttons of a list that has several pages.
 * @param {{ page: number, pages: number }} position Pages are counted from 0.
 * @param {(page: number) => unknown} showPage
 */
export function pager({ page, pages }, showPage) {
  if (pages < 2) return null;

  /**
   * @param {string} label
   * @param {number} target
   */
  function pageButton(label, target) {
    const element = button(label, () => {
      showPage(target);
      scrollTo(0, 0);
    });
    element.disabled = target < 0 || target >= pages;
    return element;
  }

  const previous = pageButton("Previous", page - 1);
  const next = pageButton("Next", page + 1);
  return h("nav.pager", {}, previous, `Page ${page + 1} of ${pages}`, next);
}
