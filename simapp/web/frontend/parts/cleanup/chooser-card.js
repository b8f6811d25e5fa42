// How the chooser draws a group: a card of tiles that show what is marked, and why.

/** @import { ChooserGroup, ChooserMember } from "../../types.js" */
/** @import { Chooser } from "./chooser.js" */

import { copyGroupSummary, groupCard, relationBadge } from "../pictures/group-card.js";
import { openPreview } from "../pictures/preview.js";
import { badge, fileCaption, tile } from "../pictures/tile.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { asSentence, filesAndCompanions, formatPercent, pluralise } from "../wording.js";

/**
 * Compare a frame of a burst with its sharpest shot, which is shot 0.
 * @param {ChooserMember} member
 */
function sharpnessBadge({ shot, sharpness = 0 }) {
  return shot ? badge(`${formatPercent(sharpness)} as sharp`) : badge("Sharpest", "good");
}

/**
 * Say why a copy is not suggested, or which file other than the keeper it goes for, and which versions of it stay.
 * @param {ChooserMember} member
 * @param {boolean} isMarked
 */
function memberNotes({ kept, suggested, reasons = [], other_copies: otherCopies = 0 }, isMarked) {
  const notes = suggested && kept ? [`a copy of ${kept}`] : [...reasons];
  if (isMarked && otherCopies > 0) notes.push(`${pluralise(otherCopies, "other version")} of it will stay`);
  return notes.map((note) => h("em", {}, asSentence(note)));
}

/**
 * @param {Chooser} chooser
 * @param {ChooserGroup} group
 * @param {number} index
 */
function memberTile(chooser, group, index) {
  const member = group.members[index];
  const isFirst = index === 0;
  const isMarked = chooser.isMarked(member);
  const keepLabel = chooser.areBursts ? "Keep only this shot" : "Make this the keeper";
  const markLabel = isMarked ? "Keep this file" : "Mark for the trash";
  const element = tile(member, {
    open: () => (isFirst ? openPreview(group.members, 0) : chooser.compare(group, member)),
    corner: chooser.areBursts ? sharpnessBadge(member) : relationBadge(member, index),
    actions: [
      (!isFirst || chooser.areBursts) && iconButton("keep", keepLabel, () => chooser.keep(group, member)),
      h(".spacer"),
      iconButton("trash", markLabel, () => chooser.toggleMark(group, member)),
    ],
    caption: [fileCaption(member), memberNotes(member, isMarked)],
  });
  element.classList.toggle("marked", isMarked);
  return element;
}

/**
 * @param {Chooser} chooser
 * @param {ChooserGroup} group
 */
function moveButton(chooser, group) {
  const marked = chooser.markedMembers(group);
  if (!marked.length) return null;
  const companions = marked.flatMap((member) => member.with);
  return button(`Move ${filesAndCompanions(marked.length, companions.length)} to the trash`, () => {
    if (!chooser.isBusy) chooser.apply(group);
  });
}

/**
 * Create the card of one of a chooser's groups.
 * @param {Chooser} chooser
 * @param {ChooserGroup} group
 * @returns {HTMLElement}
 */
export function chooserCard(chooser, group) {
  const summary = chooser.areBursts
    ? `${pluralise(group.shots ?? 0, "shot")} · The choice is yours`
    : copyGroupSummary(group);
  return groupCard(group, {
    title: group.members[0].name,
    summary,
    tiles: group.members.map((_, index) => memberTile(chooser, group, index)),
    showMore: chooser.host.showMore,
    actions: moveButton(chooser, group),
  });
}
