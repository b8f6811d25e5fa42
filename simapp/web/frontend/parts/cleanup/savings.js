// The headline of the clean-up: what the marked files free, how many copies stay, and folders that repeat another.
import { button, h, icon } from "../ui/dom.js";
import { status } from "../status.js";
import { bytes, counted, filesAndCompanions, lastPart } from "../wording.js";

function repeatedFolder({ folder, original, files, bytes: size }, showFolder) {
  const name = (path) => h("b", { title: path }, lastPart(path));
  const text = [`All ${files} pictures (${bytes(size)}) in `, name(folder), " are also in ", name(original)];
  const show = button("Show", () => showFolder(folder), "quiet");
  return h(".row.repeated", {}, icon("folder"), h("span.spacer", {}, text), show);
}

export function savingsCard({ files, companions, bytes: size, staying, folders, final }, { isFiltered, preview, showFolder }) {
  const scope = isFiltered ? " with these filters" : "";
  const title = files ? `${final ? "" : "At least "}${bytes(size)} can be freed` : "Nothing to clear in one go";
  const sentences = [
    files > 0 && `${filesAndCompanions(files, companions)} ${files + companions > 1 ? "are" : "is"} marked for the trash.`,
    staying > 0 && `${counted(staying, "copy stays", "copies stay")}, as removing ${staying > 1 ? "them" : "it"} could lose something.`,
    !files && !staying && "Edited copies go only when you mark them.",
    status.step && "The scan is still running.",
  ];
  const words = h(".spacer", {}, h("h2", {}, title + scope), h("p.help", {}, sentences.filter(Boolean).join(" ")));
  const action = files ? button("Preview the clean-up", preview, "primary") : staying > 0 && button("See why", preview);
  const repeated = folders.map((folder) => repeatedFolder(folder, showFolder));
  return h("section.card.headline", {}, h(".row", {}, words, action), repeated);
}
