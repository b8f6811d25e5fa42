"""Search quality of the untuned levels, and the cost of proving against that of encoding."""

import csv
from pathlib import Path
from statistics import mean

from common import images_in, parser, report, scratch, search_all, simapp

OBJECT_PHOTOS = 400


def words_to_photo(data: Path, catalog: Path) -> None:
    """Measure how often a caption finds its photo first."""
    simapp(catalog, "scan", data / "captioned" / "images", "--level", "semantic")
    with (data / "captioned" / "captions.csv").open() as file:
        rows = list(csv.DictReader(file))
    answers = search_all(catalog, [{"text": row["caption"]} for row in rows], "semantic", 1)
    hits = [Path(found[0]["path"]).name == row["image"] for row, found in zip(rows, answers, strict=True)]
    report("words to photo, Recall@1", float(mean(hits)))


def scan_and_prove(folder: Path, catalog: Path) -> None:
    """Scan a folder, and compare the time for proving copies with the time for encoding."""
    simapp(catalog, "scan", folder, "--level", "pixel")
    encoding = simapp(catalog, "scan", folder)
    proving = simapp(catalog, "dupes")
    times = f"{proving.seconds:.1f} s / {encoding.seconds:.1f} s"
    report(f"{folder.name}: proving against encoding ({times})", proving.seconds / encoding.seconds)
    report(f"{folder.name}: copy groups", len(proving.json["groups"]))


def average_precision(photo: Path, results: list[dict]) -> float:
    """Score one photo's results, of which those from its own folder are right."""
    others = [Path(result["path"]) for result in results if result["path"] != str(photo)]
    ranks = [rank for rank, path in enumerate(others, 1) if path.parent == photo.parent]
    precisions = [right / rank for right, rank in enumerate(ranks, 1)]
    return sum(precisions) / (len(images_in(photo.parent)) - 1)


def objects(data: Path, catalog: Path) -> None:
    """Measure instance search among unlike objects, and check that a photo finds itself at every level."""
    scan_and_prove(data / "objects", catalog)
    photos = images_in(data / "objects")
    queries = [{"image": str(photo)} for photo in photos]
    answers = search_all(catalog, queries, "instance", OBJECT_PHOTOS)
    report("objects, mAP", mean(map(average_precision, photos, answers)))
    for level in ("pixel", "instance", "semantic"):
        answers = search_all(catalog, queries, level, 1)
        own = [str(photo) in (first["path"], *first["copies"]) for photo, (first,) in zip(photos, answers, strict=True)]
        report(f"a library photo finds its own group first, {level}", f"{sum(own)} of {len(own)}")


def products(data: Path, catalog: Path) -> None:
    """Measure instance search among look-alike cartons."""
    scan_and_prove(data / "products" / "train", catalog)
    photos = images_in(data / "products" / "test")
    answers = search_all(catalog, [{"image": str(photo)} for photo in photos], "instance", 1)
    hits = [Path(first["path"]).parent.name == p.parent.name for p, (first,) in zip(photos, answers, strict=True)]
    report("products, test in train, untuned, Recall@1", float(mean(hits)))


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    for benchmark in (words_to_photo, objects, products):
        with scratch() as catalog:
            benchmark(data, catalog)
