// Work through groups by mouse or keyboard. Marks stay in the page until a group is applied, so only the last choice counts.
import { post } from "./api.js";
import { openCompare } from "./compare.js";
import { button, fill, h, iconButton } from "./dom.js";
import { card, holdNote, keeperReason, memberCaption, relationBadge } from "./group-card.js";
import { openPreview } from "./preview.js";
import { notify } from "./shell.js";
import { badge, tile } from "./tile.js";
import { counted } from "./words.js";

const sharpnessBadge = (shot, index) => (index ? badge(`${Math.round(shot.sharpness * 100)}% as sharp`) : badge("Sharpest", "good"));

export class Chooser {
  element = h(".chooser");
  groups = [];
  marksByList = { copies: new Map(), bursts: new Map() };
  marks = this.marksByList.copies;
  at = { group: 0, member: 1 };
  busy = false;
  isPastTheEnd = false;

  constructor({ reload, showMore, onapplied, turnPage }) {
    Object.assign(this, { reload, showMore, onapplied, turnPage });
    this.keys = {
      ArrowDown: () => this.moveTo(this.at.group + 1, 1),
      ArrowUp: () => this.moveTo(this.at.group - 1, 1),
      ArrowRight: () => this.moveTo(this.at.group, this.at.member + 1),
      ArrowLeft: () => this.moveTo(this.at.group, this.at.member - 1),
      " ": () => this.withCurrent(this.toggle),
      k: () => this.withCurrent(this.keep),
      c: () => this.withCurrent(this.compare),
      Enter: () => this.withCurrent(this.apply),
    };
  }

  show(groups, areBursts) {
    if (areBursts !== this.areBursts) Object.assign(this, { at: { group: 0, member: 1 }, isPastTheEnd: false });
    Object.assign(this, { groups, areBursts, marks: this.marksByList[areBursts ? "bursts" : "copies"] });
    fill(this.element, groups.map((group) => this.card(group)));
    if (!this.isPastTheEnd) this.point(this.at.group, this.at.member);
  }

  isSpared = (file) => this.marksByList.copies.get(file.id) === false;

  isMarked = (member) => this.marks.get(member.id) ?? Boolean(member.suggested);

  withCurrent(action) {
    const group = this.groups[this.at.group];
    if (!group || this.busy || this.isPastTheEnd) return;
    const { top, bottom } = this.element.children[this.at.group].getBoundingClientRect();
    if (bottom < 120 || top > innerHeight - 80) return this.moveTo(this.at.group, this.at.member); // never act unseen
    action.call(this, group, group.members[this.at.member]);
  }

  point(group, member) {
    this.isPastTheEnd = false;
    group = Math.max(0, Math.min(group, this.groups.length - 1));
    this.at = { group, member: Math.max(0, Math.min(member, (this.groups[group]?.members.length ?? 2) - 1)) };
    this.element.querySelector(".current")?.classList.remove("current");
    const current = this.element.children[group]?.querySelectorAll(".tile")[this.at.member];
    current?.classList.add("current");
    return current;
  }

  moveTo(group, member) {
    if (this.isPastTheEnd && group < this.at.group) group = this.at.group;
    if (group < 0 || group >= this.groups.length) return this.turnPage(Math.sign(group));
    this.point(group, member)?.scrollIntoView({ block: "center" });
  }

  toggle(group, member) {
    const stays = group.members.filter((each) => !this.isMarked(each));
    if (member.protected) return notify("This file is in a protected folder.");
    if (stays.length === 1 && stays[0] === member) return notify("One of them always stays.");
    this.marks.set(member.id, !this.isMarked(member));
    this.redraw(group, member);
  }

  async keep(group, member) {
    if (this.areBursts) {
      group.members.forEach((each) => this.marks.set(each.id, each !== member && !each.protected));
      return this.redraw(group, member);
    }
    group.members.forEach((each) => this.marks.delete(each.id));
    await this.working(post(`keepers/${member.id}`).then(this.reload));
    const moved = this.groups.findIndex((each) => each.members[0].id === member.id);
    if (moved >= 0) this.moveTo(moved, 0);
  }

  compare({ members }, member) {
    return openCompare(members[0], member === members[0] ? members[1] : member);
  }

  async apply(group) {
    const files = group.members.filter(this.isMarked).map(({ id }) => id);
    if (!files.length) return this.moveTo(this.at.group + 1, 1);
    const next = this.groups[this.groups.indexOf(group) + 1]?.members[0].id;
    await this.working(post("cleanup/chosen", { files, in_burst: this.areBursts }).then(this.onapplied));
    const following = this.groups.findIndex((each) => each.members[0].id === next);
    if (following >= 0) return this.moveTo(following, 1);
    // With no group to go on to, another Enter must not land on an earlier one.
    this.point(this.groups.length - 1, 1)?.classList.remove("current");
    this.isPastTheEnd = true;
  }

  // While the groups are changing, a key would land on one that is no longer there.
  working(promise) {
    this.busy = true;
    return promise.finally(() => (this.busy = false));
  }

  redraw(group, member) {
    const index = this.groups.indexOf(group);
    this.element.children[index].replaceWith(this.card(group));
    this.point(index, group.members.indexOf(member));
  }

  card(group) {
    const tiles = group.members.map((member, index) => {
      const marked = this.isMarked(member);
      const element = tile(member, {
        open: () => (index ? this.compare(group, member) : openPreview(group.members, 0)),
        corner: this.areBursts ? sharpnessBadge(member, index) : relationBadge(member, index),
        actions: [
          (index > 0 || this.areBursts) && iconButton("keep", this.areBursts ? "Keep only this shot" : "Make this the keeper", () => this.keep(group, member)),
          h(".spacer"),
          iconButton("trash", marked ? "Keep this file" : "Mark for the trash", () => this.toggle(group, member)),
        ],
        caption: [memberCaption(member), holdNote(member, index)],
      });
      element.classList.toggle("marked", marked);
      return element;
    });
    const count = group.members.filter(this.isMarked).length;
    const apply = count > 0 && button(`Move ${count} to the trash`, () => this.busy || this.apply(group));
    const summary = this.areBursts ? `${counted(group.count, "shot")} · The choice is yours` : keeperReason(group);
    return card(group, group.members[0].name, summary, tiles, this.showMore, apply);
  }
}
