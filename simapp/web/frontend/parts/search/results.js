// Search results: bands of strength, each a grid that grows as it is scrolled.
import { openCompare } from "../pictures/compare.js";
import { button, h, icon, iconButton, lazily } from "../ui/dom.js";
import { memberCaption } from "../pictures/group-card.js";
import { boardButton, openPreview } from "../pictures/preview.js";
import { openDialog, searchWith } from "../ui/navigation.js";
import { badge, tile } from "../pictures/tile.js";
import { judge } from "../review/verdicts.js";
import { counted, flawWords, LEVELS, relation } from "../wording.js";

const BATCH = 48;

function openCopies(result) {
  const files = [result, ...result.copies];
  const tiles = files.map((file, index) => tile(file, { open: () => openPreview(files, index), caption: memberCaption(file) }));
  const rest = result.copy_count - result.copies.length;
  const title = `${counted(result.copy_count + 1, "file")} of this picture`;
  openDialog("wide", title, h(".scroll", {}, h(".grid", {}, tiles), rest > 0 && h("p.help", {}, `And ${rest} more, in Groups.`)));
}

function resultTile(results, index, { picture: query, level, isScored, refine }) {
  const result = results[index];
  const isJudgeable = query && query.sha !== result.sha;
  const canRefine = level !== "pixel" && query?.sha !== result.sha;
  const name = LEVELS[level].title.toLowerCase();
  let takeBack = null;

  // Pressing the same button again takes the verdict back.
  function answer(given) {
    const isRepeat = element.dataset.answer === given;
    const show = (shown) => (element.dataset.answer = shown);
    if (isRepeat && !takeBack) judge(query, result, level, "unsure"); // it was given on an earlier visit
    takeBack?.();
    takeBack = isRepeat ? null : judge(query, result, level, given, { onrefused: () => show("") });
    show(isRepeat ? "" : given);
  }

  const compareButton = (picture) => query && button("Compare with the query", () => openCompare(query, picture));
  const copies = { type: "button", "aria-label": `Open ${counted(result.copy_count, "copy", "copies")}`, onclick: () => openCopies(result) };
  const element = tile(result, {
    open: () => openPreview(results, index, compareButton),
    corner: [
      h(
        ".badges",
        {},
        isScored && badge(result.proof ? `${result.score.toFixed(2)} · ${relation(result.proof)}` : result.score.toFixed(2)),
        result.copy_count > 0 && h("button.badge.copies", copies, icon("copies"), `${result.copy_count + 1}`),
        result.flaws.length > 0 && badge(flawWords(result.flaws)),
      ),
      boardButton(result),
    ],
    actions: [
      iconButton("search", "Search with this picture", () => searchWith(result)),
      canRefine && iconButton("plus", "More like this", () => refine(result, true)),
      canRefine && isScored && iconButton("minus", "Less like this", () => refine(result, false)),
      h(".spacer"),
      isJudgeable && iconButton("yes", `Confirm: ${name}`, () => answer("yes")),
      isJudgeable && iconButton("no", `Reject: not the ${name}`, () => answer("no")),
    ],
  });
  element.dataset.answer = result.answer ?? "";
  return element;
}

// `asked.picture` is the query if that is one whole picture, which alone takes verdicts.
export function resultBands(results, asked) {
  const bands = h("div");
  const sizes = Map.groupBy(results, (result) => result.band);
  let shown = 0;
  let grid;

  function more() {
    for (const end = Math.min(results.length, shown + BATCH); shown < end; shown++) {
      const { band } = results[shown];
      if (band !== results[shown - 1]?.band) {
        grid = h(".grid");
        bands.append(h("h3.band", {}, band, h("span.help", {}, `${sizes.get(band).length}`)), grid);
      }
      grid.append(resultTile(results, shown, asked));
    }
    return shown < results.length;
  }
  more();
  return lazily(h("div", {}, bands), more);
}
