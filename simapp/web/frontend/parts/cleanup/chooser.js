// Work through groups by mouse or keyboard. Marks stay in the page until they are applied, so only the last one counts.
import { post } from "../api.js";
import { openCompare } from "../pictures/compare.js";
import { button, fill, h, iconButton } from "../ui/dom.js";
import { card, holdNote, keeperReason, memberCaption, relationBadge } from "../pictures/group-card.js";
import { applyPlan, isAsShown, reviewPlan } from "./plan.js";
import { openPreview } from "../pictures/preview.js";
import { notify, showRefused } from "../ui/navigation.js";
import { badge, tile } from "../pictures/tile.js";
import { counted, filesAndCompanions, sentence } from "../wording.js";

const sharpnessBadge = ({ shot, sharpness }) =>
  shot ? badge(`${Math.round(sharpness * 100)}% as sharp`) : badge("Sharpest", "good");

const sharesAFile = (a, b) => a.members.some((member) => b.members.some(({ id }) => id === member.id));

// A file that was unmarked stays so through a reload. The path tells one catalog's page from another's.
const SPARED_KEY = `spared ${location.pathname}`;
const storedSpared = () => JSON.parse(sessionStorage.getItem(SPARED_KEY) ?? "[]");

export class Chooser {
  element = h(".chooser");
  groups = [];
  // By file id: true for a file that a person marked, and false for one that they unmarked.
  marksByList = { copies: new Map(storedSpared().map((id) => [id, false])), bursts: new Map() };
  marks = this.marksByList.copies;
  at = { group: 0, member: 1 };
  // Without a cursor, keys act on nothing until an arrow key brings it back at `at`.
  hasCursor = true;
  busy = false;

  constructor({ showMore, onapplied, onmarks, turnPage, query }) {
    Object.assign(this, { showMore, onapplied, onmarks, turnPage, query });
    this.keys = {
      ArrowDown: () => this.step(1, 0),
      ArrowUp: () => this.step(-1, 0),
      ArrowRight: () => this.step(0, 1),
      ArrowLeft: () => this.step(0, -1),
      " ": () => this.withCurrent(this.toggle),
      k: () => this.withCurrent(this.keep),
      c: () => this.withCurrent(this.compare),
      Enter: () => this.withCurrent(this.apply),
    };
  }

  // The cursor stays with its group wherever that moves, and never falls on another one by itself.
  show(groups, areBursts) {
    const before = this.groups[this.at.group];
    const file = before?.members[this.at.member];
    Object.assign(this, { groups, areBursts, marks: this.marksByList[areBursts ? "bursts" : "copies"] });
    fill(
      this.element,
      groups.map((group) => this.card(group)),
    );
    if (!before) return this.point(0, 1);
    const index = groups.findIndex((group) => sharesAFile(group, before));
    if (index < 0 || !this.hasCursor) return this.dropCursor();
    const member = groups[index].members.findIndex(({ id }) => id === file?.id);
    this.point(index, member < 0 ? 1 : member);
  }

  // For another list of groups, which starts with the cursor at its top.
  forgetGroups() {
    this.groups = [];
  }

  isMarked = (member) => this.marks.get(member.id) ?? Boolean(member.suggested);

  // The ids of the copies that a person has marked and unmarked, as the server takes them.
  get copyMarks() {
    const ids = (wanted) => [...this.marksByList.copies].filter(([, mark]) => mark === wanted).map(([id]) => id);
    return { marked: ids(true), spared: ids(false) };
  }

  setMark(file, isMarked) {
    this.marks.set(file.id, isMarked);
    sessionStorage.setItem(SPARED_KEY, JSON.stringify(this.copyMarks.spared));
    const group = this.groups.find(({ members }) => members.some(({ id }) => id === file.id));
    if (group) this.redraw(group);
    this.onmarks();
  }

  withCurrent(action) {
    const group = this.groups[this.at.group];
    if (!group || this.busy || !this.hasCursor) return;
    const { top, bottom } = this.element.children[this.at.group].getBoundingClientRect();
    if (bottom < 120 || top > innerHeight - 80) return this.moveTo(this.at.group, this.at.member); // never act unseen
    return action.call(this, group, group.members[this.at.member]);
  }

  dropCursor() {
    this.point(this.at.group, 1)?.classList.remove("current");
    this.hasCursor = false;
  }

  point(group, member) {
    const clamped = (value, length) => Math.max(0, Math.min(value, length - 1));
    const index = clamped(group, this.groups.length);
    this.at = { group: index, member: clamped(member, this.groups[index]?.members.length ?? 2) };
    this.hasCursor = true;
    this.element.querySelector(".current")?.classList.remove("current");
    const current = this.element.children[index]?.querySelectorAll(".tile")[this.at.member];
    current?.classList.add("current");
    return current;
  }

  step(groups, members) {
    if (this.busy) return;
    if (!this.hasCursor) return this.moveTo(this.at.group, 1);
    const group = this.at.group + groups;
    if (group < 0 || group >= this.groups.length) return this.turnPage(groups);
    this.moveTo(group, groups ? 1 : this.at.member + members);
  }

  moveTo(group, member) {
    this.point(group, member)?.scrollIntoView({ block: "center" });
  }

  toggle(group, member) {
    const staying = group.members.filter((other) => !this.isMarked(other));
    if (member.locked) return notify(`This file is never moved: ${member.locked}.`);
    if (staying.length === 1 && staying[0] === member) return notify("One of them always stays.");
    this.setMark(member, !this.isMarked(member));
    this.point(this.groups.indexOf(group), group.members.indexOf(member));
  }

  // The group keeps its place in the list, although a new keeper may change how much it frees.
  async keep(group, member) {
    const index = this.groups.indexOf(group);
    if (this.areBursts) {
      for (const other of group.members) this.marks.set(other.id, other.shot !== member.shot && !other.locked);
      this.redraw(group);
      return this.point(index, group.members.indexOf(member));
    }
    for (const { id } of group.members) if (this.marks.get(id)) this.marks.delete(id);
    const regrouped = await this.working(post(`keepers/${member.id}`, this.query()));
    const shown = this.groups.find((other) => sharesAFile(other, group));
    if (regrouped && shown) {
      this.redraw(Object.assign(shown, regrouped));
      this.moveTo(this.groups.indexOf(shown), 0);
    }
    this.onmarks();
  }

  compare({ members }, member) {
    return openCompare(members[0], member === members[0] ? members[1] : member);
  }

  async apply(group) {
    const marked = group.members.filter(this.isMarked);
    if (!marked.length) return this.step(1, 0);
    const next = this.groups[this.groups.indexOf(group) + 1];
    if (!(await this.working(this.move(marked)))) return;
    const index = next ? this.groups.findIndex((other) => sharesAFile(other, next)) : -1;
    if (index >= 0) return this.moveTo(index, 1);
    // With no group to go on to, another Enter must not land on an earlier one.
    if (!next) this.at.group = this.groups.length - 1;
    this.dropCursor();
  }

  // Moves at once if the tiles have told all there is to know, and else asks first. Says whether it went ahead.
  async move(marked) {
    const scope = this.areBursts ? "bursts" : "copies";
    const plan = await post(`cleanup/preview/${scope}`, { marked: marked.map(({ id }) => id) });
    if (!plan.remove.length) {
      showRefused("stayed in place", plan.refused);
      return false;
    }
    const onmark = (file, isMarked) => this.setMark(file, isMarked);
    const outcome = await (isAsShown(plan, marked) ? applyPlan(plan) : reviewPlan(plan, onmark));
    if (outcome) await this.onapplied(outcome);
    return Boolean(outcome);
  }

  // While the groups are changing, a key would land on one that is no longer there.
  working(promise) {
    this.busy = true;
    return promise.finally(() => {
      this.busy = false;
    });
  }

  redraw(group) {
    this.element.children[this.groups.indexOf(group)].replaceWith(this.card(group));
    if (this.hasCursor) this.point(this.at.group, this.at.member);
  }

  tile(group, member, index) {
    const isMarked = this.isMarked(member);
    const keepLabel = this.areBursts ? "Keep only this shot" : "Make this the keeper";
    const copies = member.other_copies > 0 && `${counted(member.other_copies, "other version")} of it will stay`;
    const element = tile(member, {
      open: () => (index ? this.compare(group, member) : openPreview(group.members, 0)),
      corner: this.areBursts ? sharpnessBadge(member) : relationBadge(member, index),
      actions: [
        (index > 0 || this.areBursts) && iconButton("keep", keepLabel, () => this.keep(group, member)),
        h(".spacer"),
        iconButton("trash", isMarked ? "Keep this file" : "Mark for the trash", () => this.toggle(group, member)),
      ],
      caption: [memberCaption(member), holdNote(member), isMarked && copies && h("em", {}, sentence(copies))],
    });
    element.classList.toggle("marked", isMarked);
    return element;
  }

  card(group) {
    const tiles = group.members.map((member, index) => this.tile(group, member, index));
    const marked = group.members.filter(this.isMarked);
    const amount = filesAndCompanions(marked.length, marked.flatMap((member) => member.with).length);
    const apply = marked.length > 0 && button(`Move ${amount} to the trash`, () => this.busy || this.apply(group));
    const summary = this.areBursts ? `${counted(group.shots, "shot")} · The choice is yours` : keeperReason(group);
    return card(group, group.members[0].name, summary, tiles, this.showMore, apply);
  }
}
