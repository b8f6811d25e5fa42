"""Time the way from a folder of camera files to a clean-up plan, against programs that only hash the files."""

import os
import random
from pathlib import Path
from statistics import median

from common import images_in, parser, python, report, scratch, simapp
from make_phone_library import make_library
from scan_speed import PLAIN_LOOPS, warm

ORIGINALS = 100

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--rounds", type=int, default=3)
    arguments = options.parse_args()
    cameras = images_in(arguments.data / "camera")
    photos = random.Random(arguments.seed).sample(images_in(arguments.data / "photos"), ORIGINALS - len(cameras))
    with scratch() as work:
        library = work / "library"
        original_of = make_library(library, cameras + photos, arguments.seed)
        os.sync()
        warm(library)
        seconds: dict[str, list[float]] = {name: [] for name in ("scan", "clean", "phash", "imagededup", "decoding")}
        for number in range(arguments.rounds):
            catalog = work / f"catalog {number}"
            seconds["scan"].append(simapp(catalog, "scan", "--level", "pixel", library).seconds)
            clean = simapp(catalog, "clean")
            seconds["clean"].append(clean.seconds)
            for loop in ("phash", "imagededup", "decoding"):
                seconds[loop].append(python(PLAIN_LOOPS, loop, library).seconds)
        plan = {Path(row["path"]): Path(row["kept"]) for row in clean.json["remove"]}
        right = sum(original_of.get(path) == kept for path, kept in plan.items())
        report(
            f"{len(images_in(library))} files",
            f"{right} of {len(original_of)} copies suggested, {len(plan) - right} others",
        )
        for name, times in seconds.items():
            report(f"{name}, seconds", f"{median(times):.1f}")
