"""The overview, the plan, and carrying it out."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from simapp.errors import NotFound
from simapp.library import Library
from simapp.library.cleanup import Plan, suggestions
from simapp.library.overview import repeated_folders
from simapp.web.routes.common import Json, TheLibrary, file_json, find_file, reasons_json
from simapp.web.routes.groups import CopyPage

router = APIRouter()
FOLDERS_SHOWN = 20


class Previewed(BaseModel):
    pairs: list[tuple[int, int]]


class Chosen(BaseModel):
    files: list[int]
    in_burst: bool = False


def _plan(library: Library, asked: CopyPage) -> Plan:
    return asked.filter.narrow(suggestions(asked.filter.apply(library.duplicates.so_far())))


def _carried_out(library: Library, plan: Plan) -> Json:
    done = library.cleaner.carry_out(plan)
    return Json(
        {"moved": len(done.remove), "bytes": done.bytes, "refused": reasons_json(done.refused), "cleanup": done.id}
    )


@router.get("/cleanup")
def overview(asked: Annotated[CopyPage, Query()], library: TheLibrary) -> Json:
    plan = _plan(library, asked)
    repeated = repeated_folders(library.duplicates.so_far(), library.catalog.files.directly_in)
    return Json({"files": len(plan.remove), "bytes": plan.bytes, "folders": list(map(vars, repeated[:FOLDERS_SHOWN]))})


@router.get("/cleanup/plan")
def preview(asked: Annotated[CopyPage, Query()], library: TheLibrary) -> Json:
    plan = _plan(library, asked)
    rows = [
        {"file": file_json(each.file), "kept": file_json(each.kept), "relation": each.relation} for each in plan.remove
    ]
    return Json({"remove": rows, "bytes": plan.bytes})


@router.get("/cleanup/plan.csv")
def export(asked: Annotated[CopyPage, Query()], library: TheLibrary) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="simapp-plan.csv"'}
    return Response(_plan(library, asked).as_csv(), media_type="text/csv", headers=headers)


@router.post("/cleanup/plan")
def apply(previewed: Previewed, library: TheLibrary) -> Json:
    return _carried_out(library, library.cleaner.as_previewed(previewed.pairs))


@router.post("/cleanup/chosen")
def discard(chosen: Chosen, library: TheLibrary) -> Json:
    burst = None
    if chosen.in_burst:
        bursts = library.subjects.bursts(library.duplicates.so_far())
        burst = next((each for each in bursts if {file.id for file in each.files} >= set(chosen.files)), None)
        if burst is None:
            raise NotFound("That burst has changed. Look at it again.")
        burst = library.subjects.by_sharpness(burst)
    return _carried_out(library, library.cleaner.chosen(chosen.files, burst))


@router.post("/keepers/{file_id}")
def choose_keeper(file_id: int, library: TheLibrary) -> None:
    library.duplicates.choose_keeper(find_file(library, file_id))
