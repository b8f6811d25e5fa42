"""Fold hits into one entry for each copy group."""

from pathlib import Path

from simapp.ann import Hits
from simapp.catalog import Catalog
from simapp.dedup.copy_groups import CopyGroups
from simapp.jobs.budget import TimeBudget
from simapp.models import File

CollapsedHit = tuple[File, float, list[File]]  # the member that matches best, its score, and its copies


def collapse_duplicates(
    catalog: Catalog,
    copy_groups: CopyGroups,
    hits: Hits,
    wanted: int,
    rejected: set[int],
    folder: Path | None,
    budget: TimeBudget,
) -> list[CollapsedHit]:
    """Groups are formed only for as many hits as it takes. Of identical files, one in `folder` is shown."""
    found: list[CollapsedHit] = []
    shown: set[int] = set()
    while len(found) < wanted and (hits := [hit for hit in hits if hit[0] not in shown]):
        batch = hits[: wanted - len(found)]
        groups = copy_groups.around([each for each, _ in batch], budget, for_display=True)
        together: dict[int, list[int]] = {}
        for group in groups:
            contents = list(dict.fromkeys(member.file.content.id for member in group.members))
            together |= dict.fromkeys(contents, contents)
        files = catalog.files.of_contents([*together, *(each for each, _ in batch)])
        keepers = {group.keeper.id for group in groups}
        for content_id, score in batch:
            if content_id not in shown and content_id in files:
                contents = together.get(content_id, [content_id])
                inside = [file for file in files[content_id] if folder and file.path.is_relative_to(folder)]
                best = min(inside or files[content_id], key=lambda file: file.id not in keepers)
                copies = [file for each in contents for file in files.get(each, []) if file is not best]
                if rejected.isdisjoint(contents):  # a rejection is of the tile, with all its copies
                    found.append((best, score, copies))
                shown.update(contents)
            shown.add(content_id)
    return found
