"""Uploads and searches."""

from datetime import date

from fastapi import APIRouter
from pydantic import BaseModel, Field

from simapp.config import MAX_QUERY_TERMS
from simapp.jobs.budget import TimeBudget
from simapp.library import Library
from simapp.models import Box, Filter, Flaw, Level, Shape, Term
from simapp.search.request import SearchRequest
from simapp.search.search import SearchResults, run_search
from simapp.search.terms import resolve_request
from simapp.web.routes.common import Json, TheLibrary, Uploaded, file_json, picture_json, proof_json

router = APIRouter()
SECONDS_FOR_PROOFS = 0.7
COPIES_SHOWN = 60


class SearchTerm(BaseModel, extra="forbid"):
    picture: str | None = Field(None, description="The id of a picture: its SHA-256.")
    box: Box | None = Field(None, description="Only this part of the picture: left, top, width and height in pixels.")
    text: str | None = None
    board: str | None = Field(None, description="The name of a board.")
    weight: float = Field(1, description="Negative asks for less of it.")


class SearchFilter(BaseModel, extra="forbid"):
    folder: str | None = None
    since: date | None = None
    until: date | None = None
    shapes: tuple[Shape, ...] = ()
    least_side: int = Field(default=0, description="Pixels on the longer side.")
    most_side: int | None = None
    formats: tuple[str, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    flawless: bool = False
    colours: tuple[str, ...] = ()


class Search(BaseModel, extra="forbid"):
    terms: list[SearchTerm] = Field([], max_length=MAX_QUERY_TERMS)
    level: Level | None = Field(None, description="Else instance for pictures, and semantic for words.")
    colours: list[str] = Field([], description="Rank by these.")
    only: SearchFilter = SearchFilter()
    variety: float = 0
    k: int | None = Field(None, le=10_000, description="That many results, whatever the threshold.")
    threshold: float | None = None
    first_stage: bool = Field(False, description="At most 60 results, at once: no re-ranking and no new proofs.")

    def run(self, library: Library) -> SearchResults:
        terms = [Term(each.picture, each.text, each.weight, each.box, each.board) for each in self.terms]
        request = SearchRequest(
            Level.PIXEL, (), (), self.colours, Filter(**dict(self.only)), self.variety, self.k, self.threshold
        )
        request = resolve_request(library.services, request, terms, self.level, library.services.queries.find)
        budget = TimeBudget.within(0 if self.first_stage else SECONDS_FOR_PROOFS)
        return run_search(library.services, request, budget, self.first_stage)


@router.post("/uploads")
def upload(query: Uploaded, library: TheLibrary) -> Json:
    return Json(picture_json(library.services.queries.uploads.hold(query).sha256, query.details))


@router.delete("/uploads/{sha256}")
def drop_upload(sha256: str, library: TheLibrary) -> None:
    library.services.queries.uploads.drop(sha256)


@router.post("/search")
def search(asked: Search, library: TheLibrary) -> Json:
    found = asked.run(library)
    results = [
        file_json(result.file)
        | {
            "score": result.score,
            "band": result.band,
            "flaws": result.flaws,
            "answer": result.answer,
            "proof": proof_json(result.proof),
            "copies": [file_json(copy) for copy in result.copies[:COPIES_SHOWN]],
            "copy_count": len(result.copies),
        }
        for result in found
    ]
    return Json({"results": results, "scale": vars(found.scale), "notes": found.notes})
