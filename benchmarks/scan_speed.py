"""Measure a scan's speed against plain loops, and its memory. Whole processes are timed, in alternation."""

import os
import random
import shutil
from pathlib import Path
from statistics import median

from common import Run, images_in, parser, python, report, scratch, simapp
from PIL import Image

PLAIN_LOOPS = Path(__file__).with_name("plain_loops.py")
RACES = ("pixel", "semantic", "all", "memory")
ROLL_SIZE = 300
# How much of a source photo is cut off, in pixels.
CUT_WIDTH = 64
CUT_HEIGHT = 48


def make_camera_roll(sources: list[Path], folder: Path, count: int) -> None:
    """Write distinct 12-megapixel JPEGs, cut from a camera's own at shifting offsets."""
    rng = random.Random(0)
    folder.mkdir()
    for index, source in enumerate(sources):
        image = Image.open(source)
        for number in range(index, count, len(sources)):
            left, top = rng.randrange(CUT_WIDTH), rng.randrange(CUT_HEIGHT)
            cut = image.crop((left, top, left + image.width - CUT_WIDTH, top + image.height - CUT_HEIGHT))
            cut.save(folder / f"{number}.jpg", quality=92)


def warm(folder: Path) -> None:
    """Read the files into the page cache, so that no run waits for the disk while the next finds them in memory."""
    for path in images_in(folder):
        path.read_bytes()


def race(title: str, folder: Path, work: Path, options: list[str], loops: dict[str, list[Path]], rounds: int) -> None:
    """Time a scan against plain loops. `loops` names them, each with the arguments that it needs after the folder."""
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
    seconds = median(run.seconds for run in ours)
    count = len(images_in(folder))
    for loop, times in plain.items():
        what = f"{title}, {count} files ({seconds:.1f} s against {median(times):.1f} s), times as fast as `{loop}`"
        report(what, median(times) / seconds)
    report(f"{title}, peak memory in GB", max(run.peak_bytes for run in ours) / 1e9)


def measure_memory(work: Path) -> None:
    """Report the time and memory of a scan of the camera roll at all levels, with and without Ray."""
    for name, options in (("here", []), ("on a local Ray", ["--ray", "local"])):
        run = simapp(work / name, "scan", work / "roll", *options)
        figures = f"{run.seconds:.1f} s, {run.peak_bytes / 1e9:.2f} GB"
        report(f"all levels, {ROLL_SIZE} of 12 megapixels, {name}", figures)
    run = simapp(work / "start", "scan", work / "one", "--ray", "local")
    report("the same for one small picture, which is Ray's start", run.seconds)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--race", choices=RACES, action="append", help="may be repeated; without it, all are run")
    arguments = options.parse_args()
    chosen = arguments.race or RACES
    products = arguments.data / "products" / "train"
    with scratch() as work:
        (work / "one").mkdir()
        shutil.copy(images_in(products)[0], work / "one")
        if "pixel" in chosen or "memory" in chosen:
            make_camera_roll(images_in(arguments.data / "camera"), work / "roll", ROLL_SIZE)
            os.sync()  # or the first runner would wait for the disk to take them
        if "pixel" in chosen:
            loops = {"phash": [], "imagededup": [], "decoding": []}
            race("pixel scan", work / "roll", work, ["--level", "pixel"], loops, arguments.rounds)
        if "semantic" in chosen:
            graph = work / "clip.onnx"
            python(PLAIN_LOOPS, "export", graph)
            race("semantic scan", products, work, ["--level", "semantic"], {"onnx": [graph]}, arguments.rounds)
        if "all" in chosen:
            race("all levels", products, work, [], {"models": []}, arguments.rounds)
        if "memory" in chosen:
            measure_memory(work)
