// Working through copy groups or bursts, by mouse or keyboard: the marks, the cursor, and what each action does.
// Marks stay in the page until they are applied, so only the last one counts.

/** @import { ChooserGroup, ChooserMember, CleanupOutcome, KeeperRequest } from "../../types.js" */

import { post } from "../api.js";
import { clamp } from "../helpers.js";
import { openCompare } from "../pictures/compare.js";
import { notify, showRefusals } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { chooserCard } from "./chooser-card.js";
import { applyPlan, isAsShown, reviewPlan } from "./plan.js";

// A group's keeper is its member 0. The cursor starts on the member after it.
const KEEPER = 0;
const FIRST_COPY = 1;
// A card counts as unseen if all of it is within these many pixels of the top, or of the bottom, of the window.
const UNSEEN_TOP_PIXELS = 120;
const UNSEEN_BOTTOM_PIXELS = 80;
// A file that was unmarked stays so through a reload. The path tells one catalog's page from another's.
const SPARED_KEY = `spared ${location.pathname}`;

/** @typedef {Map<number, boolean>} Marks By file id: true if the user marked the file, false if they unmarked it. */

/**
 * @typedef {object} ChooserHost What a chooser needs from its view.
 * @property {() => unknown} showMore Loads more members of each group.
 * @property {(outcome: CleanupOutcome) => Promise<unknown>} onApplied Reloads the list after files have moved.
 * @property {() => unknown} onMarksChanged
 * @property {(offset: number) => unknown} turnPage
 * @property {() => KeeperRequest} keeperRequest Gives the filter and the number of members of the list on screen.
 */

/** @returns {Marks} */
function storedCopyMarks() {
  /** @type {number[]} */
  const spared = JSON.parse(sessionStorage.getItem(SPARED_KEY) ?? "[]");
  return new Map(spared.map((id) => [id, false]));
}

/**
 * @param {ChooserGroup} group
 * @param {number} fileId
 */
function hasFile(group, fileId) {
  return group.members.some((member) => member.id === fileId);
}

/**
 * Say whether two groups have a file in common, which is how a group is recognised after a reload.
 * @param {ChooserGroup} a
 * @param {ChooserGroup} b
 */
function sharesAFile(a, b) {
  return a.members.some((member) => hasFile(b, member.id));
}

/** A list of groups in which the user marks files for the trash, and moves them group by group. */
export class Chooser {
  element = h(".chooser");
  /** @type {ChooserGroup[]} */
  groups = [];
  areBursts = false;
  /** @type {{ copies: Marks, bursts: Marks }} */
  marksByList = { copies: storedCopyMarks(), bursts: new Map() };
  /** The indexes of the group and the member that keys act on. */
  cursor = { group: 0, member: FIRST_COPY };
  /** Without a cursor, keys act on nothing until an arrow key brings it back where it was. */
  hasCursor = true;
  isBusy = false;

  /** @param {ChooserHost} host */
  constructor(host) {
    this.host = host;
    this.element.addEventListener("pointerdown", (event) => this.placeCursorAt(/** @type {Element} */ (event.target)));
  }

  /** The keyboard shortcuts, for `onKeys`. */
  get keys() {
    return {
      ArrowDown: () => this.step(1, 0),
      ArrowUp: () => this.step(-1, 0),
      ArrowRight: () => this.step(0, 1),
      ArrowLeft: () => this.step(0, -1),
      " ": () => this.actAtCursor((group, member) => this.toggleMark(group, member)),
      k: () => this.actAtCursor((group, member) => this.keep(group, member)),
      c: () => this.actAtCursor((group, member) => this.compare(group, member)),
      Enter: () => this.actAtCursor((group) => this.apply(group)),
    };
  }

  /** The user's marks in the kind of list that is on screen. */
  get marks() {
    return this.areBursts ? this.marksByList.bursts : this.marksByList.copies;
  }

  /** The ids of the copies that the user has marked and unmarked, as the server takes them. */
  get copyMarks() {
    const marks = [...this.marksByList.copies];
    return {
      marked: marks.filter(([, isMarked]) => isMarked).map(([id]) => id),
      spared: marks.filter(([, isMarked]) => !isMarked).map(([id]) => id),
    };
  }

  /**
   * Show a list of groups. The cursor stays with its group wherever that moves, and never falls on another by itself.
   * @param {ChooserGroup[]} groups
   * @param {boolean} areBursts
   */
  show(groups, areBursts) {
    const groupBefore = this.groups[this.cursor.group];
    const fileBefore = groupBefore?.members[this.cursor.member];
    this.groups = groups;
    this.areBursts = areBursts;
    const cards = groups.map((group) => chooserCard(this, group));
    fill(this.element, cards);
    if (!groupBefore) {
      this.placeCursor(0, FIRST_COPY);
      return;
    }
    const groupIndex = groups.findIndex((group) => sharesAFile(group, groupBefore));
    if (groupIndex < 0 || !this.hasCursor) {
      this.dropCursor();
      return;
    }
    const memberIndex = groups[groupIndex].members.findIndex(({ id }) => id === fileBefore?.id);
    this.placeCursor(groupIndex, memberIndex < 0 ? FIRST_COPY : memberIndex);
  }

  /** Prepare for another list of groups, which starts with the cursor at its top. */
  forgetGroups() {
    this.groups = [];
  }

  /**
   * Say whether a file is marked for the trash: by the user's last choice, or else by the server's suggestion.
   * @param {ChooserMember} member
   */
  isMarked(member) {
    return this.marks.get(member.id) ?? Boolean(member.suggested);
  }

  /**
   * List the members of a group that are marked for the trash.
   * @param {ChooserGroup} group
   */
  markedMembers(group) {
    return group.members.filter((member) => this.isMarked(member));
  }

  /**
   * Record that the user marked or unmarked a file, which need not be on screen.
   * @param {{ id: number }} file
   * @param {boolean} isMarked
   */
  setMark(file, isMarked) {
    this.marks.set(file.id, isMarked);
    sessionStorage.setItem(SPARED_KEY, JSON.stringify(this.copyMarks.spared));
    const group = this.groups.find((shown) => hasFile(shown, file.id));
    if (group) this.redraw(group);
    this.host.onMarksChanged();
  }

  /**
   * Run a key's action on the member under the cursor. If its card is out of sight, only scroll to it.
   * @param {(group: ChooserGroup, member: ChooserMember) => unknown} action
   */
  actAtCursor(action) {
    const group = this.groups[this.cursor.group];
    if (!group || this.isBusy || !this.hasCursor) return;
    const { top, bottom } = this.element.children[this.cursor.group].getBoundingClientRect();
    const isUnseen = bottom < UNSEEN_TOP_PIXELS || top > innerHeight - UNSEEN_BOTTOM_PIXELS;
    if (isUnseen) this.scrollCursorTo(this.cursor.group, this.cursor.member);
    else action(group, group.members[this.cursor.member]);
  }

  /** Hide the cursor, but remember its group. */
  dropCursor() {
    this.placeCursor(this.cursor.group, FIRST_COPY)?.classList.remove("current");
    this.hasCursor = false;
  }

  /**
   * Put the cursor on the tile or the card that holds an element, so that keys act on what was last clicked.
   * @param {Element} target
   */
  placeCursorAt(target) {
    const groupIndex = [...this.element.children].findIndex((card) => card.contains(target));
    if (!this.groups[groupIndex]) return;
    const tiles = [...this.element.children[groupIndex].querySelectorAll(".tile")];
    const memberIndex = tiles.findIndex((tile) => tile.contains(target));
    this.placeCursor(groupIndex, memberIndex < 0 ? FIRST_COPY : memberIndex);
  }

  /**
   * Put the cursor on the member that is nearest to the given indexes, and give that member's tile.
   * @param {number} groupIndex
   * @param {number} memberIndex
   * @returns {Element | undefined}
   */
  placeCursor(groupIndex, memberIndex) {
    const group = clamp(groupIndex, 0, this.groups.length - 1);
    const lastMember = this.groups[group] ? this.groups[group].members.length - 1 : FIRST_COPY;
    this.cursor = { group, member: clamp(memberIndex, 0, lastMember) };
    this.hasCursor = true;
    this.element.querySelector(".current")?.classList.remove("current");
    const tile = this.element.children[group]?.querySelectorAll(".tile")[this.cursor.member];
    tile?.classList.add("current");
    return tile;
  }

  /**
   * Put the cursor on a member, and scroll it to the middle of the window.
   * @param {number} groupIndex
   * @param {number} memberIndex
   */
  scrollCursorTo(groupIndex, memberIndex) {
    this.placeCursor(groupIndex, memberIndex)?.scrollIntoView({ block: "center" });
  }

  /**
   * Put the cursor on the first copy of a group, and scroll to it.
   * @param {number} groupIndex
   */
  scrollToGroup(groupIndex) {
    this.scrollCursorTo(groupIndex, FIRST_COPY);
  }

  /**
   * Move the cursor, as an arrow key does. Past the first or the last group, turn the page.
   * @param {number} groupOffset
   * @param {number} memberOffset
   */
  step(groupOffset, memberOffset) {
    if (this.isBusy) return;
    const group = this.cursor.group + groupOffset;
    if (!this.hasCursor) this.scrollToGroup(this.cursor.group);
    else if (group < 0 || group >= this.groups.length) this.host.turnPage(groupOffset);
    else if (groupOffset) this.scrollToGroup(group);
    else this.scrollCursorTo(group, this.cursor.member + memberOffset);
  }

  /**
   * Mark or unmark a member, unless it is locked or the last of its group to stay.
   * @param {ChooserGroup} group
   * @param {ChooserMember} member
   */
  toggleMark(group, member) {
    const staying = group.members.filter((other) => !this.isMarked(other));
    if (member.locked) {
      notify(`This file is never moved: ${member.locked}.`);
    } else if (staying.length === 1 && staying[0] === member) {
      notify("One of them always stays.");
    } else {
      this.setMark(member, !this.isMarked(member));
      this.placeCursor(this.groups.indexOf(group), group.members.indexOf(member));
    }
  }

  /**
   * Keep only this shot of a burst, or make this copy the keeper of its group.
   * @param {ChooserGroup} group
   * @param {ChooserMember} member
   */
  async keep(group, member) {
    if (this.areBursts) this.markOtherShots(group, member);
    else await this.chooseKeeper(group, member);
  }

  /**
   * Mark every file of a burst that is not locked and not of the same shot as this one.
   * @param {ChooserGroup} group
   * @param {ChooserMember} member
   */
  markOtherShots(group, member) {
    for (const other of group.members) this.marks.set(other.id, other.shot !== member.shot && !other.locked);
    this.redraw(group);
    this.placeCursor(this.groups.indexOf(group), group.members.indexOf(member));
  }

  /**
   * Make a copy the keeper, and drop the marks that the user set in its group. Files that they unmarked stay so.
   * The group keeps its place in the list, although a new keeper may change how much it frees.
   * @param {ChooserGroup} group
   * @param {ChooserMember} member
   */
  async chooseKeeper(group, member) {
    for (const { id } of group.members) {
      if (this.marks.get(id)) this.marks.delete(id);
    }
    const request = post("/api/keepers/{file_id}", { path: { file_id: member.id }, body: this.host.keeperRequest() });
    const regrouped = await this.whileBusy(request);
    const shown = this.groups.find((other) => sharesAFile(other, group));
    if (regrouped && shown) {
      Object.assign(shown, regrouped);
      this.redraw(shown);
      this.scrollCursorTo(this.groups.indexOf(shown), KEEPER);
    }
    this.host.onMarksChanged();
  }

  /**
   * Compare a member with the keeper, or the keeper with the first copy.
   * @param {ChooserGroup} group
   * @param {ChooserMember} member
   */
  compare({ members }, member) {
    const keeper = members[KEEPER];
    return openCompare(keeper, member === keeper ? members[FIRST_COPY] : member);
  }

  /**
   * Move a group's marked files to the trash, and go on to the next group.
   * @param {ChooserGroup} group
   */
  async apply(group) {
    const marked = this.markedMembers(group);
    if (!marked.length) {
      this.step(1, 0);
      return;
    }
    const next = this.groups[this.groups.indexOf(group) + 1];
    const wentAhead = await this.whileBusy(this.moveToTrash(marked));
    if (!wentAhead) return;
    const nextIndex = next ? this.groups.findIndex((other) => sharesAFile(other, next)) : -1;
    if (nextIndex >= 0) {
      this.scrollToGroup(nextIndex);
      return;
    }
    // With no group to go on to, another Enter must not land on an earlier one.
    if (!next) this.cursor.group = this.groups.length - 1;
    this.dropCursor();
  }

  /**
   * Move files at once if their tiles have told all there is to know, and else ask first.
   * @param {ChooserMember[]} marked
   * @returns {Promise<boolean>} Whether it went ahead.
   */
  async moveToTrash(marked) {
    const plan = await post("/api/cleanup/preview/{scope}", {
      path: { scope: this.areBursts ? "bursts" : "copies" },
      body: { marked: marked.map(({ id }) => id) },
    });
    if (!plan.remove.length) {
      showRefusals("stayed in place", plan.refused);
      return false;
    }
    const outcome = isAsShown(plan, marked)
      ? await applyPlan(plan)
      : await reviewPlan(plan, (file, isMarked) => this.setMark(file, isMarked));
    if (!outcome) return false;
    await this.host.onApplied(outcome);
    return true;
  }

  /**
   * Ignore keys until some work is done. While the groups are changing, a key would land on one that is gone.
   * @template Result
   * @param {Promise<Result>} work
   */
  whileBusy(work) {
    this.isBusy = true;
    return work.finally(() => {
      this.isBusy = false;
    });
  }

  /**
   * Draw one group's card again.
   * @param {ChooserGroup} group
   */
  redraw(group) {
    this.element.children[this.groups.indexOf(group)].replaceWith(chooserCard(this, group));
    if (this.hasCursor) this.placeCursor(this.cursor.group, this.cursor.member);
  }
}
