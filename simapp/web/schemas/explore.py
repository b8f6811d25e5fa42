"""The models of themes, chains, bursts and sets of one subject."""

from pydantic import BaseModel, Field

from simapp.web.schemas.common import LibraryFile, MarkableFile
from simapp.web.schemas.paging import GroupPage


class ThemeCover(BaseModel):
    """A cluster of pictures about one idea, with a few of them for its cover."""

    name: str
    picture: int = Field(description="The content id of one of its pictures, by which other routes find it.")
    count: int
    covers: list[LibraryFile]


class ThemeList(BaseModel):
    """The library's themes."""

    themes: list[ThemeCover]
    unplaced: ThemeCover | None = Field(description="The pictures in no theme. Null if there are none, or not yet.")
    max_name_characters: int
    final: bool = Field(description="False while the app is still working through the library.")


class ThemeRename(BaseModel):
    """A new name for the theme that holds a picture."""

    picture: int
    name: str = Field(description="An empty one brings back the automatic name.")


class ThemeName(BaseModel):
    """The name that a theme has now."""

    name: str


class ChainStep(BaseModel):
    """One picture on the way from one picture to another."""

    file: LibraryFile | None = Field(description="Null for the two ends, which the caller named.")
    score: float | None = Field(description="Against the step before.")


class BurstFrame(MarkableFile):
    """One file of a burst."""

    shot: int = Field(description="The rank of its shot, from 0 for the sharpest. Copies of one shot share it.")
    sharpness: float = Field(description="As a share of the sharpest shot's.")
    other_copies: int


class Burst(BaseModel):
    """Shots of one moment."""

    members: list[BurstFrame]
    count: int = Field(description="How many files it has, of which `members` may be the first.")
    shots: int


class BurstPage(GroupPage):
    """One page of the library's bursts."""

    groups: list[Burst]


class SubjectPicture(LibraryFile):
    """One picture of a subject, which stands for its copies too."""

    copy_count: int


class SubjectSet(BaseModel):
    """Pictures of one object or scene."""

    name: str
    members: list[SubjectPicture]
    count: int = Field(description="How many pictures it has, of which `members` may be the first.")


class SubjectPage(GroupPage):
    """One page of the library's sets of one subject."""

    groups: list[SubjectSet]
