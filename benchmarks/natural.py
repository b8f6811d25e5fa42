"""Group copies that the web made by itself, and keep look-alikes apart, beside imagehash's pHash."""

import csv
from collections import Counter
from pathlib import Path

import imagehash
from common import parser, report, scratch, simapp
from PIL import Image

MAX_PHASH_DISTANCE = 10

Pair = tuple[Path, Path]


def read_pairs(folder: Path, label: str) -> list[Pair]:
    """The pairs of `pairs.csv` that have this label."""
    with (folder / "pairs.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["same_picture"] == label]
    return [(folder / "images" / row["a"], folder / "images" / row["b"]) for row in rows]


def share(count: int, pairs: list[Pair]) -> str:
    """A count of pairs, with its percentage."""
    return f"{count} of {len(pairs)} ({count / len(pairs):.1%})"


def phash_joins(pair: Pair) -> bool:
    """Whether plain pHash calls the two the same."""
    a, b = (imagehash.phash(Image.open(path)) for path in pair)
    return a - b <= MAX_PHASH_DISTANCE


if __name__ == "__main__":
    natural = parser(__doc__).parse_args().data / "natural"
    with scratch() as catalog:
        simapp(catalog, "scan", natural / "images")
        groups = simapp(catalog, "dupes").json["groups"]
        suggested = {Path(row["path"]) for row in simapp(catalog, "clean").json["remove"]}
    members = {Path(member["path"]): (group["keeper"], member) for group in groups for member in group["members"]}

    for name, label in (("copies found", "yes"), ("look-alikes joined", "no")):
        pairs = read_pairs(natural, label)
        joined = [(a, b) for a, b in pairs if a in members and b in members and members[a][0] == members[b][0]]
        unproved = Counter(any(members[path][1]["relation"] == "likely" for path in pair) for pair in joined)
        with_suggestion = sum(not suggested.isdisjoint(pair) for pair in joined)
        report(f"{name}, simapp", f"{share(len(joined), pairs)}: {unproved[True]} likely, {with_suggestion} suggested")
        report(f"{name}, pHash", share(sum(map(phash_joins, pairs)), pairs))
