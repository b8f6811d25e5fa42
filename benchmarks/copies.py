"""Find and clean known copies among look-alikes, with imagededup's pHash beside simapp."""

import warnings
from pathlib import Path
from typing import Any

from common import parser, report, scratch, simapp
from make_copies import make_library
from scipy.cluster.hierarchy import DisjointSet
from score_copies import score

LOOK_ALIKES = ("receipts", "screenshots", "burst", "views")


def imagededup_groups(library: Path) -> dict[str, Any]:
    """At its usual distance of 10. It gives pairs, which are joined into groups here."""
    from imagededup.methods import PHash

    with warnings.catch_warnings(action="ignore"):
        matches = PHash(verbose=False).find_duplicates(image_dir=str(library))
    joined = DisjointSet(matches)
    for name, others in matches.items():
        for other in others:
            joined.merge(name, other)
    return {"groups": [{"members": [{"path": name} for name in group]} for group in joined.subsets() if len(group) > 1]}


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--photos", default="photos", help="the folder of the data to take source photos from")
    options.add_argument("--count", type=int, default=60)
    arguments = options.parse_args()
    with scratch() as work:
        library, catalog, data = work / "library", work / "catalog", arguments.data
        distinct = [data / name for name in LOOK_ALIKES]
        truth = make_library(library, data / arguments.photos, distinct, arguments.count, arguments.seed)
        scan, dupes = simapp(catalog, "scan", library), simapp(catalog, "dupes")
        report(f"{len(truth)} files", f"scan {scan.seconds:.0f} s, dupes {dupes.seconds:.0f} s")
        report("simapp", score(truth, dupes.json, simapp(catalog, "clean").json))
        report("imagededup", score(truth, imagededup_groups(library), {"remove": []}))
