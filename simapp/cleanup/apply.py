"""Carry a plan out. This is the only way into the trash."""

from simapp.cleanup.plan import Plan, Removal
from simapp.cleanup.trash import Refusal, move_to_trash
from simapp.jobs.progress import Progress
from simapp.removal_rules.blockers import LOCKS, removal_blockers
from simapp.removal_rules.facts import FactReader
from simapp.removal_rules.wording import reason
from simapp.services import Services


def apply_plan(services: Services, plan: Plan, progress: Progress | None = None) -> Plan:
    """Move exactly the files that the plan names, and give the part of it that was done.

    The plan is what the user saw. Each removal is checked against the disk and the catalog as they are now, and
    is either done as it was shown or refused: no file is added to it, and no loss that it did not name is taken.
    """
    going = {removal.file.path for removal in plan.remove}
    facts = FactReader(services.catalog)

    def check(removal: Removal) -> None:
        if removal.kept and removal.kept.path in going:
            raise Refusal(f"{removal.kept.path.name}, which was to be kept, is to go as well")
        if removal.kept and services.catalog.files.folder_of(removal.kept.path) is None:
            raise Refusal(f"{removal.kept.path.name}, which was to be kept, has left the library")
        _check_as_shown(removal, facts)

    outcome = move_to_trash(services, plan.remove, check, progress or Progress())
    if outcome.refused:  # the groups may rest on an older look at the disk
        services.copy_groups.invalidate()
    moved = set(outcome.done)
    done = [removal for removal in plan.remove if removal.file.path in moved]
    return Plan(done, plan.stay, plan.refused + outcome.refused, outcome.cleanup_id)


def _check_as_shown(removal: Removal, facts: FactReader) -> None:
    """Raise a `Refusal` if the removal would now lose or move anything that its preview did not show."""
    kept = facts.of(removal.kept) if removal.kept else None
    blockers = removal_blockers(facts.of(removal.file), kept, removal.proof)
    unseen = [blocker for blocker in blockers if blocker.kind in LOCKS or blocker not in removal.accepted]
    if unseen:
        raise Refusal(reason(unseen))
    if set(facts.companions.travelling_with(removal.file.path)) != set(removal.companions):
        raise Refusal("the files that would go with it have changed since the preview")
