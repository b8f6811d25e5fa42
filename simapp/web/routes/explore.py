"""Themes and chains."""

from fastapi import APIRouter

from simapp.errors import NotFound
from simapp.explore.chains import find_chain
from simapp.explore.summaries import themes_so_far
from simapp.library import Library
from simapp.models import Level
from simapp.search.search import require_level
from simapp.web.routes.common import Fields, Json, TheLibrary, file_json

router = APIRouter()
COVERS, PICTURES_PER_PAGE = 5, 120


def _pictures(library: Library, contents: list[int]) -> list[Fields]:
    files = library.services.catalog.files.of_contents(contents)
    return [file_json(files[each][0]) for each in contents if each in files]


@router.get("/themes")
def themes(library: TheLibrary) -> Json:
    require_level(library.services, Level.SEMANTIC)
    found, final = themes_so_far(library.services)
    rows = []
    for theme in found:
        # From the more typical half, and far enough apart not to be shots of one moment.
        covers = theme.contents[:: max(1, len(theme.contents) // (2 * COVERS))][:COVERS].tolist()
        rows.append({"name": theme.name, "count": len(theme.contents), "covers": _pictures(library, covers)})
    return Json({"themes": rows, "final": final})


@router.get("/theme")
def theme(name: str, library: TheLibrary, offset: int = 0) -> Json:
    for each in themes_so_far(library.services)[0]:
        if each.name == name:
            contents = each.contents[offset : offset + PICTURES_PER_PAGE].tolist()
            return Json(
                {"pictures": _pictures(library, contents), "next": offset + len(contents) if contents else None}
            )
    raise NotFound("The themes have changed. Go back to see them.")


@router.get("/chain/{a}/{b}")
def chain(a: str, b: str, library: TheLibrary) -> Json:
    require_level(library.services, Level.SEMANTIC)
    steps = find_chain(library.services, library.services.queries.find(a), library.services.queries.find(b))
    return Json([{"file": step.file and file_json(step.file), "score": step.score} for step in steps])
