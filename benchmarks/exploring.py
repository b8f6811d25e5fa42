"""Themes, flaws, checks of incoming pictures, and SigLIP 2."""

import csv
import random
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
from common import images_in, report, run_parts, search_all, simapp
from large_catalog import large_catalog
from PIL import Image, ImageEnhance, ImageFilter

KINDS = {"receipts": 44, "screenshots": 120, "products/test": 136, "photos": 100, "captioned/images": 100}
SPOILT = {
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(3)),
    "dark": lambda image: ImageEnhance.Brightness(image).enhance(0.2),
    "bright": lambda image: ImageEnhance.Brightness(image).enhance(3),
}


def themes(data: Path, work: Path) -> None:
    rng = random.Random(0)
    for name, count in KINDS.items():
        (folder := work / "mixed" / ("photos" if name.startswith("captioned") else name.split("/")[0])).mkdir(
            parents=True, exist_ok=True
        )
        for path in rng.sample(images_in(data / name), count):
            shutil.copy(path, folder)
    total = simapp(work / "themes", "scan", work / "mixed", "--level", "semantic").json["indexed"]
    groups = simapp(work / "themes", "groups", "--level", "semantic").json["groups"]
    kinds = [Counter(Path(each["path"]).parent.name for each in group["members"]) for group in groups]
    placed = sum(each.total() for each in kinds)
    report(f"themes of {total} pictures", ", ".join(group["name"] for group in groups))
    report(f"{len(groups)} themes: purity", sum(max(each.values()) for each in kinds) / placed)
    report("share placed", placed / total)


def themes_at_scale(data: Path, work: Path) -> None:
    run = simapp(large_catalog(data, work, 100_000)[0], "groups", "--level", "semantic")
    report(
        f"{len(run.json['groups'])} themes of 100,000 pictures in {run.seconds:.0f} s, peak memory in GB",
        run.peak_bytes / 1e9,
    )


def flaws(data: Path, work: Path) -> None:
    for flaw, spoil in SPOILT.items():
        (work / "spoilt" / flaw).mkdir(parents=True, exist_ok=True)
        for path in (photos := images_in(data / "photos")[-100:]):
            spoil(Image.open(path)).save(work / "spoilt" / flaw / path.name, quality=90)
    sound = [data / name for name in ("photos", "receipts", "screenshots", "objects", "products", "captioned")]
    total = simapp(work / "flaws", "scan", *sound, "--level", "pixel").json["indexed"]
    report(f"flagged among {total:,} untouched pictures", len(simapp(work / "flaws", "quality").json["pictures"]))
    simapp(work / "spoilt catalog", "scan", work / "spoilt", "--level", "pixel")
    found = simapp(work / "spoilt catalog", "quality").json["pictures"]
    right = Counter(name for each in found if (name := Path(each["path"]).parent.name) in each["flaws"])
    report(f"flagged among {len(photos)} spoilt photos of each kind", dict(right))


def siglip(data: Path, work: Path) -> None:
    simapp(work / "siglip", "model", "siglip2")
    simapp(work / "siglip", "scan", data / "captioned" / "images", "--level", "semantic")
    with (data / "captioned" / "captions.csv").open() as file:
        rows = list(csv.DictReader(file))
    answers = search_all(work / "siglip", [{"text": row["caption"]} for row in rows], "semantic", 1)
    hits = [Path(found[0]["path"]).name == row["image"] for row, found in zip(rows, answers, strict=True)]
    report("SigLIP 2, words to photo, Recall@1", float(np.mean(hits)))


if __name__ == "__main__":
    run_parts(__doc__, [themes, themes_at_scale, flaws, siglip])
