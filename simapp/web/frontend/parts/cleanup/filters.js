// The menus that filter and sort the copy groups of the Clean up view.

/** @import { CopyFilter } from "../../types.js" */

import { select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { folderFilterButton, pickLibraryFolder } from "../ui/folder-filter.js";

/** @type {[NonNullable<CopyFilter["relation"]> | undefined, string][]} */
const RELATIONS = [
  [undefined, "Any relation"],
  ["identical", "Identical"],
  ["resaved", "Re-saved"],
  ["edited", "Edited"],
  ["likely", "Likely"],
];
/** @type {[CopyFilter["least_bytes"], string][]} */
const SIZES = [
  [undefined, "Any size"],
  [100_000, "Over 100 kB"],
  [1_000_000, "Over 1 MB"],
  [10_000_000, "Over 10 MB"],
];
/** @type {[CopyFilter["order"], string][]} */
const ORDERS = [
  ["space", "Most space first"],
  ["size", "Largest file first"],
  ["copies", "Most copies first"],
  ["relation", "By relation"],
  ["folder", "By folder"],
];

/**
 * Create the row of menus. Its `showFolder` method shows which folder the list is limited to.
 * @param {(change: CopyFilter) => unknown} onChange Gets only what has changed.
 */
export function filterBar(onChange) {
  const folderFilter = h(".row");

  async function chooseFolder() {
    const folder = await pickLibraryFolder("Show one folder", "Show this folder");
    onChange(folder === null ? {} : { folder });
  }

  /** @param {string | undefined} folder */
  function showFolder(folder) {
    const onClear = () => onChange({ folder: undefined });
    fill(folderFilter, folderFilterButton(folder, { onPick: chooseFolder, onClear }));
  }

  const row = h(
    ".row",
    {},
    select("Relation", RELATIONS, (relation) => onChange({ relation })),
    folderFilter,
    select("Size", SIZES, (bytes) => onChange({ least_bytes: bytes })),
    select("Order", ORDERS, (order) => onChange({ order })),
  );
  return Object.assign(row, { showFolder });
}
