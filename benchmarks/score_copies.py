"""Score the output of `simapp dupes --json` and `simapp clean --json` against the truth of make_copies.py."""

from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

INTERCHANGEABLE = {"original", "resaved"}


def score(truth: dict[str, Any], dupes: dict[str, Any], clean: dict[str, Any]) -> dict[str, Any]:
    groups = [{Path(m["path"]).name for m in group["members"]} for group in dupes["groups"]]
    group_of = {name: number for number, group in enumerate(groups) for name in group}
    original_of = {row["source"]: name for name, row in truth.items() if row["edit"] == "original"}

    found = defaultdict(list)
    for name, row in truth.items():
        if row["edit"] not in ("original", "distinct"):
            found[row["family"]].append(name in group_of and group_of[name] == group_of.get(original_of[row["source"]]))

    members = [member for group in dupes["groups"] for member in group["members"]]
    likely = {Path(member["path"]).name for member in members if member.get("relation") == "likely"}
    pairs = [pair for group in groups for pair in combinations(sorted(group), 2)]
    wrong = [(a, b) for a, b in pairs if truth[a]["source"] != truth[b]["source"]]
    false_pairs = Counter(
        truth[a]["family"] if truth[a]["edit"] == "distinct" else "photos" for a, b in wrong if not likely & {a, b}
    )

    kept_for = {Path(row["path"]).name: Path(row["kept"]).name for row in clean["remove"]}
    unsafe = [
        name
        for name, kept in kept_for.items()
        if kept in kept_for
        or truth[name]["source"] != truth[kept]["source"]
        or not {truth[name]["family"], truth[kept]["family"]} <= INTERCHANGEABLE
    ]
    return {
        "recall": {family: round(mean(hits), 3) for family, hits in sorted(found.items())},
        "recall_all": round(mean(hit for hits in found.values() for hit in hits), 3),
        "false_pairs": false_pairs.total(),
        "false_pairs_by_set": dict(false_pairs),
        "false_likely_pairs": len(wrong) - false_pairs.total(),
        "unsafe_removals": len(unsafe),
        "resaves_cleaned": round(mean(n in kept_for for n, row in truth.items() if row["family"] == "resaved"), 3),
        "originals_kept": round(mean(name not in kept_for for name in original_of.values()), 3),
    }
