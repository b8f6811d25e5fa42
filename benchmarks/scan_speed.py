"""Scan speed against plain loops, and memory. Whole processes, run turn and turn about."""

import random
import shutil
from pathlib import Path
from statistics import median

from common import images_in, parser, python, report, scratch, simapp
from PIL import Image

PLAIN_LOOPS = Path(__file__).with_name("plain_loops.py")


def make_camera_roll(sources: list[Path], folder: Path, count: int) -> None:
    """Different 12-megapixel JPEGs, cut from the camera's own at shifting offsets."""
    rng = random.Random(0)
    folder.mkdir()
    for index, source in enumerate(sources):
        image = Image.open(source)
        for number in range(index, count, len(sources)):
            left, top = rng.randrange(64), rng.randrange(48)
            cut = image.crop((left, top, left + image.width - 64, top + image.height - 48))
            cut.save(folder / f"{number}.jpg", quality=92)


def race(title: str, folder: Path, work: Path, loop: str, options: list[str], rounds: int) -> None:
    ours, plain = [], []
    for _ in range(rounds):
        ours.append(simapp(work / "catalog", "scan", folder, *options))
        shutil.rmtree(work / "catalog")
        plain.append(python(PLAIN_LOOPS, loop, folder))
    seconds, plain_seconds = (median(run.seconds for run in runs) for runs in (ours, plain))
    count = len(images_in(folder))
    report(
        f"{title}, {count} files ({seconds:.1f} s against {plain_seconds:.1f} s), times as fast",
        plain_seconds / seconds,
    )
    report(f"{title}, peak memory in GB", max(run.peak_bytes for run in ours) / 1e9)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=3)
    arguments = options.parse_args()
    with scratch() as work:
        make_camera_roll(images_in(arguments.data / "camera"), work / "roll", 300)
        race("pixel scan", work / "roll", work, "phash", ["--level", "pixel"], arguments.rounds)
        report(
            "all levels, 12 megapixels, peak memory in GB",
            simapp(work / "large", "scan", work / "roll").peak_bytes / 1e9,
        )
        race("all levels", arguments.data / "products" / "train", work, "models", [], arguments.rounds)
