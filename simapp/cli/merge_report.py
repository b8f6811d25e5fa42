"""Print what `simapp clean --merge` adds to a plan: sidecars, boards, conflicts and emptied folders."""

from typing import TYPE_CHECKING

from simapp.cli.output import MAX_LISTED, counted, say

if TYPE_CHECKING:
    from simapp.cleanup.plan import Plan


def merge_as_json(plan: "Plan") -> dict[str, object]:
    """The fields that a merge adds to the plan's JSON."""
    return {
        "merge": [
            {"kept": merged.kept, "sidecar": merged.sidecar, "fields": merged.fields, "with": merged.companions}
            for merged in plan.merge
        ],
        "boards": [{"name": album.name, "folder": album.folder} for album in plan.albums],
        "conflicts": [
            {"kept": conflict.kept.path, "field": conflict.field, "values": list(conflict.options)}
            for conflict in plan.conflicts
        ],
        "folders": plan.folders,
    }


def print_merge(plan: "Plan", is_applied: bool) -> None:
    """Print the merge's part of a plan, or of what was done."""
    gains, becomes = ("gained", "became") if is_applied else ("would gain", "would become")
    for merged in plan.merge:
        if merged.sidecar:
            say(f"{merged.sidecar}  {gains}: {', '.join(merged.fields)}")
        for companion in merged.companions:
            say(f"{merged.kept}  {gains} the companion {companion.name}")
    for album in plan.albums:
        say(f"{album.folder}  {becomes} the board and the keyword “{album.name}”")
    as_boards = {album.folder for album in plan.albums}
    others = [folder for folder in plan.folders if folder not in as_boards]
    for folder in others:
        say(f"{folder}  {'was left empty, and removed' if is_applied else 'would be left empty, and removed'}")
    if others and not is_applied:
        say("To keep such a folder as a board and a keyword, add --as-board FOLDER.")
    for conflict in plan.conflicts[:MAX_LISTED]:
        say(f"{conflict.kept.path}  {conflict.field}: {' or '.join(f'“{text}”' for text in conflict.options)}?")
    if plan.conflicts:
        say(f"Settle {counted(len(plan.conflicts), 'conflict')} in the app, in the preview of the clean-up.")
    if plan.merge:
        say("No picture is rewritten. digiKam, darktable and Immich read sidecars, but some programs ignore them.")
