import { get, latestOnly } from "../parts/api.js";
import { chainPanel } from "../parts/explore/chain.js";
import { cover } from "../parts/pictures/covers.js";
import { choices, emptyState, fill, h, iconButton, pagedGrid } from "../parts/ui/dom.js";
import { unfinishedNotice } from "../parts/pictures/group-card.js";
import { browsingTile } from "../parts/pictures/preview.js";
import { receive, whenShown } from "../parts/ui/navigation.js";
import { nothingYet, onScanStep } from "../parts/status.js";
import { counted } from "../parts/wording.js";

export function mount(root) {
  const covers = h("div", {}, h(".empty", {}, h("span.spinner"), h("p", {}, "Finding the themes in your library")));
  const opened = h("div");
  const chain = chainPanel();
  const kinds = choices("Kind", { themes: "Themes", chain: "Chain" }, "themes", (kind) => turnTo(kind === "chain" ? chain : covers));

  function turnTo(shown) {
    for (const each of [covers, opened, chain]) each.hidden = each !== shown;
    kinds.show(shown === chain ? "chain" : "themes");
  }

  function open({ name, count }) {
    const back = iconButton("left", "All themes", () => turnTo(covers));
    const heading = h(".toolbar", {}, back, h("h2", {}, name), h("span.help", {}, `${counted(count, "picture")}, the most typical first`));
    fill(opened, heading, pagedGrid((offset) => get("theme", { name, offset }), browsingTile));
    turnTo(opened);
    scrollTo(0, 0);
    back.focus({ focusVisible: false });
  }

  function show(answer) {
    const none = emptyState("picture", "No themes yet", "They appear once enough of your pictures are alike.");
    const mosaics = answer.themes.map((theme) => cover(theme.name, theme.count, theme.covers, () => open(theme)));
    fill(covers, unfinishedNotice(answer, load, () => true), mosaics.length ? h(".covers", {}, mosaics) : (nothingYet() ?? none));
  }
  const load = latestOnly(() => get("themes"), show, (error) => fill(covers, emptyState("picture", "No themes yet", error.message)));

  root.classList.add("view");
  fill(root, h(".toolbar", {}, kinds), covers, opened, chain);
  turnTo(covers);
  whenShown(root, load);
  onScanStep(root, () => covers.querySelector(".empty") && load());
  receive("explore", (picture) => (turnTo(chain), chain.offer(picture)));
}
