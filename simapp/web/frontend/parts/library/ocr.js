// The card with the switch that has scans read the words in pictures.

import { get, post } from "../api.js";
import { refreshStatus } from "../status.js";
import { checkbox, section } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { statusArea } from "./status-area.js";

const HELP = [
  "Search then finds screenshots, receipts and signs by what they say.",
  "Reading runs on this computer after the rest of a scan, and takes a second or two for each picture with text.",
].join(" ");

/** @param {boolean} isOn */
async function switchOcr(isOn) {
  await post("/api/ocr", { body: { is_on: isOn } });
  await refreshStatus();
}

/** Create the card. The switch is set again after each scan, since a command may have changed it. */
export function ocrCard() {
  const box = checkbox(switchOcr);
  const control = h("label.row", {}, box, "Read the words in pictures");
  const area = statusArea(
    ({ scans }) => scans,
    async () => {
      box.checked = (await get("/api/ocr")).is_on;
      return control;
    },
  );
  return section("Words in pictures", null, null, area, h("p.help", {}, HELP));
}
