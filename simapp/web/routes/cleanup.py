"""The clean-up: its overview, previews of what would move, and carrying a preview out."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from simapp.cleanup.apply import apply_plan
from simapp.cleanup.plan import HeldCopy, Plan, Removal
from simapp.cleanup.planner import amend_plan, fact_reader, plan_burst, plan_copies, plan_unwanted, suggestions
from simapp.explore.summaries import copy_groups_so_far, frames_of_burst_with, savings_so_far
from simapp.indexing.quality import flawed_pictures, measure_quality
from simapp.jobs.budget import TimeBudget
from simapp.library import Library
from simapp.models import Flaw
from simapp.web.routes.common import Fields, Json, TheLibrary, ThePreviews, file_json, proof_json, reasons_json
from simapp.web.routes.groups import CopyFilter, advice_json

router = APIRouter()
FOLDERS_SHOWN = 20
PICTURES_PER_PAGE = 120
HELD_COPIES_SHOWN = 2000
SECONDS_FOR_TRAITS = 1


class Marks(CopyFilter):
    """The ids of the files that a person has marked for the trash, and of the suggested ones that they unmarked."""

    marked: frozenset[int] = frozenset()
    spared: frozenset[int] = frozenset()


class Ticked(BaseModel):
    """The ids of the files of a preview that are still ticked."""

    files: set[int]


@router.post("/cleanup/overview")
def overview(marks: Marks, library: TheLibrary) -> Json:
    savings, final = savings_so_far(library.services, marks.filter, marks.marked, marks.spared)
    return Json(vars(savings) | {"folders": list(map(vars, savings.folders[:FOLDERS_SHOWN])), "final": final})


@router.get("/cleanup/flawed")
def flawed(library: TheLibrary, flaw: Flaw | None = None, offset: Annotated[int, Query(ge=0)] = 0) -> Json:
    measure_quality(library.services, budget := TimeBudget.within(SECONDS_FOR_TRAITS))
    found, total = flawed_pictures(library.services, [flaw] if flaw else Flaw, offset, PICTURES_PER_PAGE)
    facts = fact_reader(library.services)
    rows = [file_json(file) | advice_json(facts.of(file), facts) | {"flaws": flaws} for file, flaws in found]
    return Json({"pictures": rows, "total": total, "next": offset + PICTURES_PER_PAGE, "final": budget.complete})


@router.post("/cleanup/preview/{scope}")
def preview(
    scope: Literal["all", "copies", "bursts", "flawed"], marks: Marks, library: TheLibrary, previews: ThePreviews
) -> Json:
    """Plan the marked files of one view or, for `all`, the marked files and the suggestions together."""
    plan = _plan(library, scope, marks)
    held = [copy for copy in plan.stay if not copy.is_edit]
    return Json(
        {
            "preview": previews.hold(plan),
            "remove": list(map(_removal_json, plan.remove)),
            "stay": list(map(_held_json, held[:HELD_COPIES_SHOWN])),
            "staying": len(held),
            "refused": reasons_json(plan.refused),
        }
    )


@router.post("/cleanup/{preview}/csv")
def export(preview: str, ticked: Ticked, previews: ThePreviews) -> Response:
    return Response(previews.ticked(preview, ticked.files).as_csv(), media_type="text/csv")


@router.post("/cleanup/{preview}/apply")
def apply(preview: str, ticked: Ticked, library: TheLibrary, previews: ThePreviews) -> Json:
    done = apply_plan(library.services, previews.ticked(preview, ticked.files))
    counts = {"moved": len(done.remove), "companions": done.companions, "bytes": done.bytes}
    return Json(counts | {"refused": reasons_json(done.refused), "cleanup": done.id})


def _plan(library: Library, scope: str, marks: Marks) -> Plan:
    if scope == "copies":
        return plan_copies(library.services, marks.marked)
    if scope == "bursts":
        return plan_burst(library.services, marks.marked, frames_of_burst_with(library.services, marks.marked))
    if scope == "flawed":
        return plan_unwanted(library.services, marks.marked)
    groups, _ = copy_groups_so_far(library.services, marks.filter)
    return amend_plan(library.services, suggestions(groups, marks.filter.passes), marks.marked, marks.spared)


def _removal_json(removal: Removal) -> Fields:
    return {
        "file": file_json(removal.file),
        "kept": removal.kept and file_json(removal.kept),
        "proof": proof_json(removal.proof),
        "with": [path.name for path in removal.companions],
        "bytes": removal.file.details.size + removal.companion_bytes,
        "has_no_copy": removal.has_no_copy,
        "warnings": removal.warnings,
    }


def _held_json(copy: HeldCopy) -> Fields:
    return {"file": file_json(copy.file), "kept": file_json(copy.kept), "reasons": copy.reasons}
