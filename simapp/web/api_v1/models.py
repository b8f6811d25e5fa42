"""The public API's models. Their names and fields stand in its OpenAPI document, and must not change."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from simapp.ingest.findings import Status
from simapp.models import Answer, Box, Edit, File, Flaw, Level, Relation

PictureId = Annotated[str, Field(description="A picture's id is the SHA-256 of its bytes.")]


class Picture(BaseModel):
    """A picture, and a file of the library that holds it."""

    id: PictureId
    path: str

    @classmethod
    def of(cls, file: File, **more: Any) -> Self:
        """Describe a file, with a path that is always valid text. `more` holds the fields that a subclass adds."""
        return cls(id=file.content.sha256, path=bytes(file.path).decode(errors="replace"), **more)


class Upload(BaseModel):
    """A picture that the app holds in memory."""

    id: PictureId
    width: int
    height: int


class Hit(Picture):
    """One result of a search, with the other files of its copy group."""

    score: float
    relation: Relation | None = Field(description="To a single query picture, for a copy at the pixel level.")
    box: Box | None = Field(description="Where the query lies in it, in a search inside pictures.")
    matched: str | None = Field(description="Its name, keywords or other text that holds the words of the query.")
    flaws: list[Flaw]
    copies: list[Picture]


class Hits(BaseModel):
    """The results of a search, the best first."""

    results: list[Hit]
    notes: list[str]
    part: Box | None = Field(description="What the query picture was cropped to, if it was.")
    coverage: tuple[int, int] | None = Field(description="Inside pictures: how many are searched, and of how many.")


class Comparison(BaseModel):
    """How picture b relates to picture a, and how similar they are at each level."""

    relation: Relation
    how: list[Edit]
    scores: dict[Level, float]


class Finding(BaseModel):
    """Whether the library has a picture, and the file that the status rests on."""

    status: Status
    match: Picture | None
    relation: Relation
    how: list[Edit]
    score: float | None
    evidence: str
    notes: list[str]


class Member(Picture):
    """A file of a group."""

    relation: Relation | None = Field(default=None, description="In a copy group, to its keeper, which comes first.")
    how: list[Edit] = []


class Group(BaseModel):
    """A copy group, a set of one subject, or a theme."""

    name: str
    members: list[Member]


class Groups(BaseModel):
    """One page of groups."""

    groups: list[Group]
    total: int
    final: bool = Field(description="False while the app is still working through the library.")


class NewVerdict(BaseModel, extra="forbid"):
    """A labeler's answer on whether two pictures match at a level."""

    a: PictureId
    b: PictureId
    level: Level
    verdict: Answer
    labeler: str = ""


class Verdict(NewVerdict):
    """A verdict as it is stored."""

    id: int
    time: str
