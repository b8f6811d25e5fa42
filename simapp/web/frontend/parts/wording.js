// How levels, sizes, dates and relations are put to people.

export const LEVELS = {
  pixel: { title: "Same picture", help: "Copies, re-saves, crops and edits of one picture, proved pixel by pixel." },
  instance: { title: "Same object", help: "The same object or scene in another shot." },
  semantic: { title: "Same idea", help: "Pictures about the same thing, or in the same style." },
};

export const FLAWS = { blurred: "Blurred", dark: "Too dark", bright: "Too bright", tiny: "Tiny" };
export const flawWords = (flaws) => capitalised(flaws.map((flaw) => FLAWS[flaw].toLowerCase()).join(", "));

export const counted = (number, noun, plural = `${noun}s`) => `${number.toLocaleString()} ${number === 1 ? noun : plural}`;
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const sentence = (clause) => `${capitalised(clause)}.`;
export const withCompanions = (names) => `With ${names.join(", ")}`;
export const filesAndCompanions = (files, companions) =>
  counted(files, "file") + (companions ? ` and ${counted(companions, "companion")}` : "");
export const dimensions = (picture) => `${picture.width} × ${picture.height}`;
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const lastPart = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

export const percent = (share) => `${Math.round(share * 100)}%`;

export function bytes(size) {
  const step = Math.min(4, Math.floor(Math.log10(Math.max(1, size)) / 3));
  if (!step) return counted(size, "byte");
  const amount = size / 1000 ** step;
  return `${amount.toFixed(step > 1 && amount < 100 ? 1 : 0)} ${["bytes", "kB", "MB", "GB", "TB"][step]}`;
}

export function timeLeft(seconds) {
  if (seconds < 60) return `${Math.max(5, Math.round(seconds / 5) * 5)} s left`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}

export function relation(proof) {
  if (proof.relation === "edited") return capitalised(proof.how.join(", ").replace("marked", "text or mark"));
  return { identical: "Identical", resaved: "Re-saved", none: "Not the same picture" }[proof.relation];
}

export function facts(picture) {
  const notes = [picture.frames > 1 && counted(picture.frames, "frame"), picture.depth > 8 && `${picture.depth}-bit`];
  return {
    Name: picture.name,
    Folder: picture.folder,
    Pixels: dimensions(picture),
    Size: bytes(picture.size),
    Format: [picture.format, ...notes, picture.transparent && "transparent"].filter(Boolean).join(", "),
    Taken: picture.taken && moment(picture.taken),
    Modified: picture.modified && moment(picture.modified),
    Camera: picture.camera,
    "Also has": [...picture.extras, picture.raw_twin, ...(picture.with ?? [])]
      .filter(Boolean)
      .join(", "),
  };
}
