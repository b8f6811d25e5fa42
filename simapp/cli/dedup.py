"""`simapp dupes`: list the groups of copies."""

from typing import TYPE_CHECKING

from simapp.cli.options import AsJson, Catalog, open_scanned
from simapp.cli.output import counted, print_json, relation_in_words, say
from simapp.cli.progress import shown_progress

if TYPE_CHECKING:
    from simapp.dedup.grouping import CopyGroup


def dupes(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List the copy groups, each with its keeper."""
    with open_scanned(catalog) as library, shown_progress() as progress:
        groups = library.dupes(progress)
    if as_json:
        print_json({"groups": [_group_as_json(group) for group in groups]})
        return
    for group in groups:
        say(f"{group.keeper.path}  (keeper: {group.reason})")
        for member in group.members[1:]:  # the first is the keeper
            relation = "confirmed" if member.confirmed else relation_in_words(member.relation, member.how)
            say(f"  {member.file.path}  ({relation})")
    say(counted(len(groups), "group"))


def _group_as_json(group: "CopyGroup") -> dict[str, object]:
    members = [
        {"path": member.file.path, "relation": member.relation, "how": member.how, "confirmed": member.confirmed}
        for member in group.members
    ]
    return {"keeper": group.keeper.path, "reason": group.reason, "members": members}
