"""The instance level on several public sets with one setting, and what tuning on cartons does to the others."""

import json
import random
import shutil
from pathlib import Path

from common import images_in, report, run_parts, simapp
from PIL import Image, ImageDraw, ImageFilter, ImageOps

PLACES = 16
STAGED_OBJECTS = 50
FRAME = (512, 384)


def evaluate(work: Path, gallery: Path, queries: Path | None = None) -> dict[str, float]:
    """Run `simapp eval`. All parts share one catalog, so that each picture is encoded once."""
    return simapp(work / "catalog", "eval", "--folders", gallery, *(["--queries", queries] if queries else [])).json


def snapshots(data: Path, work: Path) -> None:
    """Search for phone photos of covers, paintings and buildings among their references and the holiday scenes."""
    gallery = work / "references"
    for source in (data / "snapshots" / "references", data / "scenes"):
        shutil.copytree(source, gallery, dirs_exist_ok=True)
    for kind in ("cover", "painting", "landmark"):
        for item in (data / "snapshots" / "queries").glob(f"{kind}*"):
            shutil.copytree(item, work / kind / item.name, dirs_exist_ok=True)
        report(f"snapshots, {kind}s, Recall@1", evaluate(work, gallery, work / kind)["recall@1"])


def scenes(data: Path, work: Path) -> None:
    """Measure the ranking of the holiday scenes, and what a search of them shows at the default threshold."""
    report("scenes, mAP", evaluate(work, data / "scenes")["map"])
    simapp(work / "catalog", "scan", data / "scenes")
    photos = images_in(data / "scenes")
    batch = work / "batch.jsonl"
    batch.write_text("\n".join(json.dumps({"image": str(photo)}) for photo in photos))
    answers = map(json.loads, simapp(work / "catalog", "search", "--batch", batch).output.splitlines())
    shown = right = 0
    for photo, answer in zip(photos, answers, strict=True):
        others = {Path(path) for result in answer["results"] for path in (result["path"], *result["copies"])} - {photo}
        shown += len(others)
        right += sum(path.parent == photo.parent for path in others)
    true_pairs = sum(len(images_in(photo.parent)) - 1 for photo in photos)
    report("scenes, at the default threshold: precision, recall", f"{right / shown:.3f}, {right / true_pairs:.3f}")


def shared_places(data: Path, work: Path) -> None:
    """Paste the shots of some objects into a few places, so that the background speaks for the wrong answer."""
    chance = random.Random(0)
    places = chance.sample(images_in(data / "photos"), PLACES)
    for item in sorted((data / "objects").iterdir())[:STAGED_OBJECTS]:
        shots = images_in(item)
        (work / "staged" / item.name).mkdir(parents=True, exist_ok=True)
        for shot, place in zip(shots, chance.sample(places, len(shots)), strict=True):
            staged(shot, place, chance).save(work / "staged" / item.name / shot.name, quality=90)
    report("objects in shared places, Recall@1", evaluate(work, work / "staged")["recall@1"])


def staged(shot: Path, place: Path, chance: random.Random) -> Image.Image:
    """An oval cut from the middle of a shot, near the middle of a view of a place."""
    view = ImageOps.fit(Image.open(place).convert("RGB"), FRAME, bleed=0.07, centering=(chance.random(), 0.5))
    scale = chance.uniform(0.55, 0.75)
    width, height = round(0.85 * scale * FRAME[0]), round(1.1 * scale * FRAME[1])
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).ellipse((4, 4, width - 4, height - 4), 255)
    corner = (FRAME[0] - width) // 2 + chance.randint(-40, 40), (FRAME[1] - height) // 2 + chance.randint(-25, 25)
    view.paste(ImageOps.fit(Image.open(shot), mask.size, bleed=0.1), corner, mask.filter(ImageFilter.GaussianBlur(2)))
    return view


def products(data: Path, work: Path) -> None:
    """Search for look-alike cartons before and after tuning on them, and measure the scenes with the tuned encoder."""
    train, test = data / "products" / "train", data / "products" / "test"
    report("products, untuned, Recall@1", evaluate(work, train, test)["recall@1"])
    simapp(work / "catalog", "train", "--folders", train)
    report("products, tuned, Recall@1", evaluate(work, train, test)["recall@1"])
    report("scenes after tuning on products, mAP", evaluate(work, data / "scenes")["map"])
    simapp(work / "catalog", "rollback")


if __name__ == "__main__":
    run_parts(__doc__, [snapshots, scenes, shared_places, products])
