"""The overview, the plan, and carrying it out."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from simapp.errors import NotFound
from simapp.library import Library
from simapp.library.cleanup import Plan, suggestions
from simapp.library.prover import Effort
from simapp.records import Flaw
from simapp.web.routes.common import Json, TheLibrary, file_json, find_file, reasons_json
from simapp.web.routes.groups import CopyPage

router = APIRouter()
FOLDERS_SHOWN, PICTURES_PER_PAGE = 20, 120
SECONDS_FOR_TRAITS = 1


class Previewed(BaseModel):
    pairs: list[tuple[int, int]]


class Chosen(BaseModel):
    files: list[int]
    in_burst: bool = False


def _plan(library: Library, asked: CopyPage) -> Plan:
    return asked.filter.narrow(suggestions(library.surveys.copies(asked.filter)[0]))


def _carried_out(library: Library, plan: Plan) -> Json:
    done = library.cleaner.carry_out(plan)
    return Json(
        {"moved": len(done.remove), "bytes": done.bytes, "refused": reasons_json(done.refused), "cleanup": done.id}
    )


@router.get("/cleanup")
def overview(asked: Annotated[CopyPage, Query()], library: TheLibrary) -> Json:
    savings, final = library.surveys.savings(asked.filter)
    return Json(vars(savings) | {"folders": list(map(vars, savings.folders[:FOLDERS_SHOWN])), "final": final})


@router.get("/cleanup/flawed")
def flawed(library: TheLibrary, flaw: Flaw | None = None, offset: Annotated[int, Query(ge=0)] = 0) -> Json:
    library.traits.measure_all(effort := Effort.within(SECONDS_FOR_TRAITS))
    found, total = library.traits.flawed([flaw] if flaw else Flaw, offset, PICTURES_PER_PAGE)
    is_protected = library.cleaner.protection()
    rows = [file_json(file) | {"flaws": flaws, "protected": is_protected(file)} for file, flaws in found]
    return Json({"pictures": rows, "total": total, "next": offset + PICTURES_PER_PAGE, "final": effort.complete})


@router.post("/cleanup/flawed")
def discard_flawed(chosen: Chosen, library: TheLibrary) -> Json:
    return _carried_out(library, library.cleaner.unwanted(chosen.files))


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
        wanted = {file.content.id for file in library.catalog.files.by_ids(chosen.files).values()}
        contents = next((each for each in library.surveys.bursts()[0] if wanted and wanted.issubset(each)), None)
        burst = library.subjects.described(contents) if contents else None
        if burst is None:
            raise NotFound("That burst has changed. Look at it again.")
        burst = library.subjects.by_sharpness(burst)
    return _carried_out(library, library.cleaner.chosen(chosen.files, burst))


@router.post("/keepers/{file_id}")
def choose_keeper(file_id: int, library: TheLibrary) -> None:
    library.duplicates.choose_keeper(find_file(library, file_id))
