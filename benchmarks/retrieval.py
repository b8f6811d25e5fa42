"""Search quality of the untuned levels, and the cost of proving against that of encoding."""

import csv
from pathlib import Path
from statistics import mean

from common import images_in, parser, report, scratch, search_all, simapp


def words_to_photo(data: Path, catalog: Path) -> None:
    simapp(catalog, "scan", data / "captioned" / "images", "--level", "semantic")
    with (data / "captioned" / "captions.csv").open() as file:
        rows = list(csv.DictReader(file))
    answers = search_all(catalog, [{"text": row["caption"]} for row in rows], "semantic", 1)
    hits = [Path(found[0]["path"]).name == row["image"] for row, found in zip(rows, answers, strict=True)]
    report("words to photo, Recall@1", float(mean(hits)))


def scan_and_prove(folder: Path, catalog: Path) -> None:
    simapp(catalog, "scan", folder, "--level", "pixel")
    encoding, proving = simapp(catalog, "scan", folder), simapp(catalog, "dupes")
    times = f"{proving.seconds:.1f} s / {encoding.seconds:.1f} s"
    report(f"{folder.name}: proving against encoding ({times})", proving.seconds / encoding.seconds)
    report(f"{folder.name}: copy groups", len(proving.json["groups"]))


def objects(data: Path, catalog: Path) -> None:
    scan_and_prove(data / "objects", catalog)
    photos = images_in(data / "objects")
    precisions = []
    for photo, found in zip(
        photos, search_all(catalog, [{"image": str(p)} for p in photos], "instance", 400), strict=True
    ):
        others = [Path(each["path"]) for each in found if each["path"] != str(photo)]
        ranks = [rank for rank, path in enumerate(others, 1) if path.parent == photo.parent]
        precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / (len(images_in(photo.parent)) - 1))
    report("objects, mAP", mean(precisions))
    for level in ("pixel", "instance", "semantic"):
        answers = search_all(catalog, [{"image": str(photo)} for photo in photos], level, 1)
        own = [str(photo) in (first["path"], *first["copies"]) for photo, (first,) in zip(photos, answers, strict=True)]
        report(f"a library photo finds its own group first, {level}", f"{sum(own)} of {len(own)}")


def products(data: Path, catalog: Path) -> None:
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
