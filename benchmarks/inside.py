"""Paste book covers into scenes at a third of their height, and look for them among 1,000 pictures."""

import json
import random
import shutil
from pathlib import Path
from statistics import median

from common import images_in, parser, report, scratch, simapp
from PIL import Image

PICTURES = 1000
TIMED_SEARCHES = 5


def make_library(data: Path, folder: Path) -> dict[Path, Path]:
    """Fill a folder with scenes and other pictures. Give the scene that each cover was pasted into."""
    chance = random.Random(0)
    folder.mkdir()
    covers = [path for path in images_in(data / "snapshots" / "references") if path.parent.name.startswith("cover")]
    scenes = images_in(data / "scenes")
    chance.shuffle(scenes)
    hosts = {}
    for number, (cover, scene) in enumerate(zip(covers, scenes, strict=False)):
        picture, part = Image.open(scene).convert("RGB"), Image.open(cover).convert("RGB")
        part.thumbnail((picture.width // 2, picture.height // 3), Image.Resampling.LANCZOS)
        room = picture.width - part.width, picture.height - part.height
        picture.paste(part, (chance.randrange(room[0]), chance.randrange(room[1])))
        hosts[cover] = folder / f"host {number}.jpg"
        picture.save(hosts[cover], quality=85)
    others = [path for name in ("screenshots", "receipts", "photos", "objects") for path in images_in(data / name)]
    for number, path in enumerate([*scenes[len(hosts) :], *others][: PICTURES - len(hosts)]):
        shutil.copy(path, folder / f"{number}{path.suffix}")
    return hosts


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    with scratch() as work:
        catalog = work / "catalog"
        hosts = make_library(data, work / "library")
        simapp(catalog, "scan", work / "library", "--level", "pixel")
        first, *later = (simapp(catalog, "search", cover, "--inside") for cover in list(hosts)[: 1 + TIMED_SEARCHES])
        report("inside, the first search, seconds", first.seconds)
        report("inside, a later search as a whole process, seconds", median(run.seconds for run in later))
        report("inside, the largest cache of a picture, bytes", max(p.stat().st_size for p in catalog.rglob("*.sift")))

        batch = work / "batch.jsonl"
        batch.write_text("\n".join(json.dumps({"image": str(cover)}) for cover in hosts))
        run = simapp(catalog, "search", "--batch", batch, "--inside")
        shown = [[Path(result["path"]) for result in json.loads(line)["results"]] for line in run.output.splitlines()]
        pairs = list(zip(shown, hosts.values(), strict=True))
        report("inside, a search in a running process, seconds", run.seconds / len(hosts))
        report("inside, found first", f"{sum(paths[:1] == [host] for paths, host in pairs)} of {len(hosts)}")
        report("inside, wrong pictures shown in all", sum(path != host for paths, host in pairs for path in paths))
