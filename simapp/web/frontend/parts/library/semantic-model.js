// The card that chooses the model of the semantic level.

/** @import { SemanticModel } from "../../types.js" */

import { post } from "../api.js";
import { refreshStatus } from "../status.js";
import { section, segmentedControl } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { statusArea } from "./status-area.js";

/** @type {Record<SemanticModel, string>} */
const MODELS = { clip: "CLIP", siglip2: "SigLIP 2" };
const HELP = [
  "CLIP is quick, and understands English.",
  "SigLIP 2 finds more, and understands Chinese and many other languages.",
  "It is a download of 1.5 GB, and scans about five times more slowly.",
].join(" ");

/** @param {SemanticModel} model */
async function switchModel(model) {
  await post("/api/model/{model}", { path: { model } });
  await refreshStatus();
}

/** Create the card. While a new model's index is being built, it says which model answers meanwhile. */
export function semanticModelCard() {
  const picker = statusArea(
    ({ model }) => model,
    ({ model }) => segmentedControl("Semantic model", MODELS, model.wanted, switchModel),
  );
  const switching = statusArea(
    ({ model }) => model,
    ({ model: { wanted, active } }) =>
      wanted !== active && `Building ${MODELS[wanted]}. ${MODELS[active]} answers meanwhile.`,
  );
  return section("Model for “Same idea”", switching, picker, h("p.help", {}, HELP));
}
