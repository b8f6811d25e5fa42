"""The models for checking dropped files against the library."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from simapp.ingest.findings import Status
from simapp.models import Edit, Relation
from simapp.web.schemas.common import LibraryFile, PictureInfo


class DroppedPaths(BaseModel):
    """The relative paths of the files that the user dropped on the page."""

    paths: list[str]


class CheckRow(BaseModel):
    """The finding for one file, as it stands in an exported report."""

    path: str
    status: Status
    match: Path | None = Field(description="The library's file that the status rests on.")
    relation: Relation
    how: list[Edit]
    score: float | None
    evidence: str


class SkippedRow(BaseModel):
    """The row that the page writes itself for a file that could not be checked."""

    path: str
    status: Literal["skipped"]
    evidence: str


class CheckRows(BaseModel):
    """The rows of a report to export."""

    rows: list[CheckRow | SkippedRow]


class CheckResult(BaseModel):
    """Whether the library has a dropped picture, with what the page needs to show both."""

    row: CheckRow
    is_new: bool = Field(description="Whether the library lacks the picture. Another shot of a subject is new too.")
    picture: PictureInfo
    thumbnail: str = Field(description="A data URL, because the server does not keep the picture.")
    match: LibraryFile | None
    notes: list[str]
