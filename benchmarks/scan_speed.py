"""Scan speed against plain loops, and memory. Whole processes, run turn and turn about."""

import os
import random
import shutil
from pathlib import Path
from statistics import median

from common import Run, images_in, parser, python, report, scratch, simapp
from PIL import Image

PLAIN_LOOPS = Path(__file__).with_name("plain_loops.py")
RACES = ("pixel", "semantic", "all", "memory")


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


def warm(folder: Path) -> None:
    """So that no runner waits for the disk while the next finds the files in memory."""
    for path in images_in(folder):
        path.read_bytes()


def race(title: str, folder: Path, work: Path, options: list[str], loops: dict[str, list[Path]], rounds: int) -> None:
    """`loops` names the plain loops, each with what it needs beside the folder."""
    # Not timed: the first scan downloads the models and prepares their graphs.
    simapp(work / "catalog", "scan", work / "one", *options)
    ours: list[Run] = []
    plain: dict[str, list[float]] = {loop: [] for loop in loops}
    for _ in range(rounds):
        shutil.rmtree(work / "catalog")
        warm(folder)
        ours.append(simapp(work / "catalog", "scan", folder, *options))
        for loop, needs in loops.items():
            warm(folder)
            plain[loop].append(python(PLAIN_LOOPS, loop, folder, *needs).seconds)
    seconds, count = median(run.seconds for run in ours), len(images_in(folder))
    for loop, times in plain.items():
        what = f"{title}, {count} files ({seconds:.1f} s against {median(times):.1f} s), times as fast as `{loop}`"
        report(what, median(times) / seconds)
    report(f"{title}, peak memory in GB", max(run.peak_bytes for run in ours) / 1e9)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--race", choices=RACES, action="append", help="may be repeated; without it, all are run")
    arguments = options.parse_args()
    chosen, products = arguments.race or RACES, arguments.data / "products" / "train"
    with scratch() as work:
        (work / "one").mkdir()
        shutil.copy(images_in(products)[0], work / "one")
        if {"pixel", "memory"} & set(chosen):
            make_camera_roll(images_in(arguments.data / "camera"), work / "roll", 300)
            os.sync()  # or the first runner would wait for the disk to take them
        if "pixel" in chosen:
            loops = {"phash": [], "imagededup": [], "decoding": []}
            race("pixel scan", work / "roll", work, ["--level", "pixel"], loops, arguments.rounds)
        if "semantic" in chosen:
            python(PLAIN_LOOPS, "export", graph := work / "clip.onnx")
            race("semantic scan", products, work, ["--level", "semantic"], {"onnx": [graph]}, arguments.rounds)
        if "all" in chosen:
            race("all levels", products, work, [], {"models": []}, arguments.rounds)
        if "memory" in chosen:
            for name, more in (("here", []), ("on a local Ray", ["--ray", "local"])):
                run = simapp(work / name, "scan", work / "roll", *more)
                report(
                    f"all levels, 300 of 12 megapixels, {name}", f"{run.seconds:.1f} s, {run.peak_bytes / 1e9:.2f} GB"
                )
            report(
                "the same for one small picture, which is Ray's start",
                simapp(work / "start", "scan", work / "one", "--ray", "local").seconds,
            )
