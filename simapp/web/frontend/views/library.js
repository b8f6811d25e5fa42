// The Library view: set up the folders, rules and model, and see the state of the scan and the indexes.

import { exportCard } from "../parts/library/export.js";
import { folderRulesCard } from "../parts/library/folder-rules.js";
import { foldersCard } from "../parts/library/folders.js";
import { healthCards } from "../parts/library/health.js";
import { ocrCard } from "../parts/library/ocr.js";
import { scanCard, scoreShiftNotices, skippedCard } from "../parts/library/scan.js";
import { semanticModelCard } from "../parts/library/semantic-model.js";
import { onStatus } from "../parts/status.js";
import { segmentedControl } from "../parts/ui/controls.js";
import { fill, h } from "../parts/ui/dom.js";
import { isShown } from "../parts/ui/navigation.js";

const PAGES = { setup: "Set-up", health: "Status" };

/**
 * Fill the Library tab.
 * @param {HTMLElement} root
 */
export function mount(root) {
  // These are shown once the library has a folder.
  const laterCards = h(
    "div",
    {},
    scanCard(),
    scoreShiftNotices(),
    folderRulesCard(),
    semanticModelCard(),
    ocrCard(),
    exportCard(),
    skippedCard(),
  );
  const setup = h("div", {}, foldersCard(), laterCards);
  const health = h("div", { hidden: true });

  async function refreshHealth() {
    if (isShown(health)) fill(health, await healthCards());
  }

  const pages = segmentedControl("Show", PAGES, "setup", (page) => {
    setup.hidden = page !== "setup";
    health.hidden = page !== "health";
    refreshHealth();
  });
  onStatus(refreshHealth);
  onStatus((status) => {
    laterCards.hidden = !status.folders.length;
  });
  root.classList.add("view", "narrow");
  fill(root, h(".toolbar", {}, pages), setup, health);
}
