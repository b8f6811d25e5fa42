"""Searching by words: how well OCR reads, what it costs, and the speed of the word index among a million files.

The true words of the receipts are in receipt_words.txt, and are model-labelled. All times are processor times.
"""

import csv
import os
import time
from pathlib import Path
from statistics import median

import numpy as np
from common import images_in, report, run_parts

from simapp import Library
from simapp.ann import Subset
from simapp.catalog.words import WordField
from simapp.indexing.words import CHUNK, index_words
from simapp.jobs.budget import TimeBudget
from simapp.search.words import word_matches

LABELS = Path(__file__).with_name("receipt_words.txt")
FILES = 1_000_000
FILES_PER_FOLDER = 500
CAPTIONED_SHARE = 10  # one file in this many
RESULTS = 60
REPEATS = 5
QUERIES = ("IMG_0004711.jpg", "img", "jpg", "beach", "dog", "a dog on the beach", "zebra crossing")


def first_match(library: Library, text: str) -> str | None:
    """The name of the file that some words find first."""
    matches = word_matches(library.services, text, None, RESULTS)
    return library.services.catalog.files.by_ids([matches[0].file_id]).popitem()[1].path.name if matches else None


def processor_seconds() -> float:
    """Of this process, and of the workers that have ended."""
    return sum(os.times()[:4])


def read_with_ocr(library: Library, folder: Path) -> None:
    """Scan a folder, and report what OCR then costs, with the start of its workers."""
    count = library.scan(folder, ["pixel"], ocr=False).indexed
    started = processor_seconds()
    library.scan(folder, ["pixel"], ocr=True)
    if count:
        report(f"OCR of {count} {folder.name}, core-seconds each", (processor_seconds() - started) / count)


def captions_of(data: Path) -> list[dict[str, str]]:
    with (data / "captioned" / "captions.csv").open() as file:
        return list(csv.DictReader(file))


def receipts(data: Path, work: Path) -> None:
    """Measure how often a word that only one receipt has finds that receipt first."""
    rows = [line.split() for line in LABELS.read_text().splitlines() if not line.startswith("#")]
    numbers = [(row[0], row[1]) for row in rows]
    words = [(row[0], word) for row in rows for word in row[2:]]
    with Library(work / "receipts") as library:
        read_with_ocr(library, data / "receipts")
        for kind, labels in {"words": words, "invoice numbers": numbers}.items():
            missed = [text for name, text in labels if first_match(library, text) != name]
            report(f"{kind} that find their receipt first", f"{len(labels) - len(missed)} of {len(labels)}")
            report(f"{kind} that do not", " ".join(missed))


def photos(data: Path, work: Path) -> None:
    """Measure what OCR costs on pictures that hold no text, or hardly any."""
    with Library(work / "photos") as library:
        read_with_ocr(library, data / "photos")
        read_with_ocr(library, data / "camera")


def captioned(data: Path, work: Path) -> None:
    """Count the captions that a match of words would take from their photo, and the names that find their file."""
    folder = data / "captioned" / "images"
    with Library(work / "captioned") as library:
        read_with_ocr(library, folder)
        rows = captions_of(data)
        displaced = sum(first_match(library, row["caption"]) not in (None, row["image"]) for row in rows)
        report("captions whose words match another photo", f"{displaced} of {len(rows)}")
        names = [path.name for path in images_in(folder)]
        found = sum(first_match(library, name) == name for name in names)
        report("names that find their file first", f"{found} of {len(names)}")


def million(data: Path, work: Path) -> None:
    """Time the index on files that are only rows of a catalog. A twentieth are in folders called beach."""
    with Library(work / "million") as library:
        catalog = library.services.catalog
        if not catalog.files.folders():
            fill(library, data, work)
        every_other = Subset(np.arange(FILES + 1) % 2 == 0)
        for text in QUERIES:
            times = [milliseconds(library, text, allowed) for allowed in (None, every_other)]
            report(f"“{text}” among a million files, without and with a filter", "{:.0f} ms, {:.0f} ms".format(*times))


def fill(library: Library, data: Path, work: Path) -> None:
    catalog = library.services.catalog
    database = catalog.database
    root = work / "no pictures"
    root.mkdir(exist_ok=True)
    folder_id = catalog.files.add_folder(root)
    ids = range(1, FILES + 1)

    def path_of(number: int) -> Path:
        album = number // FILES_PER_FOLDER
        return root / ("city" if album % 20 else "beach") / f"album {album}" / f"IMG_{number:07}.jpg"

    with database.writing():
        details = '{"width": 4, "height": 3, "format": "JPEG", "size": 1, "version": 1}'
        database.many("INSERT INTO contents VALUES (?1, ?1, ?2, x'', x'', 1)", ((number, details) for number in ids))
        database.many(
            """INSERT INTO files (id, content_id, path, folder_id, size, modified_ns, changed_ns)
               VALUES (?1, ?1, ?2, ?3, 1, 1, 1)""",
            ((number, bytes(path_of(number)), folder_id) for number in ids),
        )
    size_before = database.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    started = time.process_time()
    index_words(catalog, TimeBudget.within(None))
    report("indexing a name and a folder, microseconds", round((time.process_time() - started) / FILES * 1e6))
    size = database.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    report("and the catalog grows by, bytes", round((size - size_before) / FILES))

    captions = [row["caption"] for row in captions_of(data)]
    chosen = ids[::CAPTIONED_SHARE]
    for start in range(0, len(chosen), CHUNK):
        texts = catalog.words.folded_texts(chosen[start : start + CHUNK])
        for file_id, text in texts.items():
            text[WordField.CAPTION] = captions[file_id // CAPTIONED_SHARE % len(captions)]
        catalog.words.store(texts, done=[])


def milliseconds(library: Library, text: str, allowed: Subset | None) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        word_matches(library.services, text, allowed, RESULTS)
        times.append(time.process_time() - started)
    return 1000 * median(times)


if __name__ == "__main__":
    run_parts(__doc__, [receipts, photos, captioned, million])
