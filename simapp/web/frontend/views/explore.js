// The Explore view: the library's themes, which are clusters of similar pictures, and chains between two pictures.

/** @import { Theme, ThemeList } from "../types.js" */

import { get, latestOnly } from "../parts/api.js";
import { chainPanel } from "../parts/explore/chain.js";
import { themeTitle } from "../parts/explore/theme-title.js";
import { cover } from "../parts/pictures/covers.js";
import { unfinishedNotice } from "../parts/pictures/group-card.js";
import { browsingTile } from "../parts/pictures/preview.js";
import { emptyLibraryState, onScanStep } from "../parts/status.js";
import { emptyState, iconButton, loadingState, segmentedControl } from "../parts/ui/controls.js";
import { fill, h } from "../parts/ui/dom.js";
import { pagedGrid } from "../parts/ui/lazy-lists.js";
import { receive, whenShown } from "../parts/ui/navigation.js";
import { pluralise } from "../parts/wording.js";

const KINDS = { themes: "Themes", chain: "Chain" };

function noThemesState() {
  const text = "They appear once enough of your pictures are alike.";
  return emptyLibraryState() ?? emptyState("picture", "No themes yet", text);
}

/**
 * Fill the Explore tab.
 * @param {HTMLElement} root
 */
export function mount(root) {
  const allThemes = h("div", {}, loadingState("Finding the themes in your library"));
  const oneTheme = h("div");
  const chain = chainPanel();
  const kinds = segmentedControl("Kind", KINDS, "themes", (kind) => showPanel(kind === "chain" ? chain : allThemes));
  const load = latestOnly(
    () => get("/api/themes"),
    showThemes,
    (message) => fill(allThemes, emptyState("picture", "No themes yet", message)),
  );

  /** @param {HTMLElement} shown */
  function showPanel(shown) {
    for (const panel of [allThemes, oneTheme, chain]) panel.hidden = panel !== shown;
    kinds.show(shown === chain ? "chain" : "themes");
  }

  /**
   * @param {Theme} theme Its name is read for each page, since the user may change it meanwhile.
   * @param {HTMLElement} title
   * @param {string} order
   */
  function openTheme(theme, title, order) {
    const back = iconButton("left", "All themes", () => showPanel(allThemes));
    const help = h("span.help", {}, `${pluralise(theme.count, "picture")}, ${order}`);
    const grid = pagedGrid((offset) => get("/api/theme", { query: { name: theme.name, offset } }), browsingTile);
    fill(oneTheme, h(".toolbar", {}, back, title, help), grid);
    showPanel(oneTheme);
    scrollTo(0, 0);
    back.focus({ focusVisible: false });
  }

  /** @param {ThemeList} response */
  function showThemes({ themes, unplaced, max_name_characters, final }) {
    const covers = themes.map((theme) => {
      const open = () => openTheme(theme, themeTitle(theme, max_name_characters, load), "the most typical first");
      return cover(theme.name, theme.count, theme.covers, open);
    });
    if (unplaced) {
      const open = () => openTheme(unplaced, h("h2", {}, unplaced.name), "the newest first");
      covers.push(cover(unplaced.name, unplaced.count, unplaced.covers, open));
    }
    const notice = unfinishedNotice(final, load, () => true);
    fill(allThemes, notice, covers.length ? h(".covers", {}, covers) : noThemesState());
  }

  root.classList.add("view");
  fill(root, h(".toolbar", {}, kinds), allThemes, oneTheme, chain);
  showPanel(allThemes);
  whenShown(root, load);
  onScanStep(root, () => {
    if (allThemes.querySelector(".empty")) load();
  });
  receive("explore", (picture) => {
    showPanel(chain);
    chain.addEnd(picture);
  });
}
