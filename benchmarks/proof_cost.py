"""Measure what a proof costs: its time against decoding, the number of proofs in a group, and its memory."""

import io
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from common import images_in, python, report, run_parts, simapp
from conversions import match_image
from make_phone_library import as_jpeg, camera_file, recompressed, sent_in_chat, with_other_metadata
from PIL import Image
from threadpoolctl import threadpool_limits

from simapp.matching.prove import prove
from simapp.media.stored_picture import decode_stored

HUGE_SIZES = {100: (12240, 8160), 200: (16320, 12240)}


def seconds_of(work: Callable[[], object]) -> float:
    """The processor time that a call takes."""
    started = time.process_time()
    work()
    return time.process_time() - started


def pair_time(data: Path, _: Path) -> None:
    """One core's time for the proof of a 12-megapixel photo and a copy, and for decoding both in full."""
    cv2.setNumThreads(1)
    for make_copy in (recompressed, sent_in_chat, with_other_metadata):
        proving, decoding = [], []
        for path in images_in(data / "camera"):
            files = path.read_bytes(), make_copy(path.read_bytes())
            with threadpool_limits(1):
                proving.append(seconds_of(partial(prove, *map(match_image, files))))
            decoding.append(sum(seconds_of(partial(decode_stored, file)) for file in files))
        report(make_copy.__name__, f"{median(proving):.3f} s, against {median(decoding):.3f} s to decode both")


def proof_count(data: Path, work: Path) -> None:
    """The number of proofs for one picture that was saved at rising qualities."""
    image = Image.open(images_in(data / "photos")[0])
    for count in (10, 20, 40):
        folder, catalog = work / f"qualities {count}", work / f"catalog of {count}"
        folder.mkdir()
        for quality in np.linspace(55, 98, count).round().astype(int).tolist():
            image.save(folder / f"{quality}.jpg", quality=quality)
        simapp(catalog, "scan", "--level", "pixel", folder)
        simapp(catalog, "dupes")
        with closing(sqlite3.connect(catalog / "catalog.db")) as database:
            report(f"proofs for {count} saves", database.execute("SELECT count(*) FROM proofs").fetchone()[0])


def pair_memory(data: Path, work: Path) -> None:
    """The peak memory of the proof of a very large photo and its recompressed copy."""
    Image.MAX_IMAGE_PIXELS = None
    for megapixels, size in HUGE_SIZES.items():
        image = Image.open(io.BytesIO(camera_file(images_in(data / "photos")[0], np.random.default_rng(0)))).resize(
            size
        )
        exif = Image.Exif()
        exif[0x0112] = 6  # held upright, which costs the most memory
        (work / "a.jpg").write_bytes(as_jpeg(image, quality=92, exif=exif))
        (work / "b.jpg").write_bytes(recompressed((work / "a.jpg").read_bytes()))
        run = python(__file__, "prove", work / "a.jpg", work / "b.jpg")
        report(f"two JPEGs of {megapixels} megapixels", f"{run.output.strip()}, {run.seconds:.0f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["prove"]:  # in a process of its own, as a worker would be
        proof = prove(*(match_image(Path(name).read_bytes()) for name in sys.argv[2:]))
        status = Path("/proc/self/status").read_text()
        print(f"{proof.relation}, {int(status.split('VmHWM:')[1].split()[0]) / 1e6:.2f} GB")
    else:
        run_parts(__doc__, [pair_time, proof_count, pair_memory])
