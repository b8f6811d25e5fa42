"""Ask for a long list of groups one page at a time."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, Field

GROUPS_PER_PAGE = 20
DEFAULT_MEMBERS = 24

Group = TypeVar("Group")


class Page(NamedTuple, Generic[Group]):
    """The groups on one page, and its place among the pages."""

    groups: Sequence[Group]
    number: int
    page_count: int


class PageRequest(BaseModel):
    """Which page of groups to send."""

    page: int = Field(default=0, ge=0)
    members: int = Field(
        default=DEFAULT_MEMBERS,
        ge=1,
        description="How many members of each group to send. The page asks for more when the user opens a large group.",
    )

    def select(self, groups: Sequence[Group]) -> Page[Group]:
        """Cut the wanted page out of all the groups, or the last page if the list has become shorter."""
        page_count = max(1, math.ceil(len(groups) / GROUPS_PER_PAGE))
        number = min(self.page, page_count - 1)
        start = number * GROUPS_PER_PAGE
        return Page(groups[start : start + GROUPS_PER_PAGE], number, page_count)


class GroupPage(BaseModel):
    """What a page of any kind of group says besides its groups."""

    total: int = Field(description="The groups on all pages.")
    page: int
    pages: int
    final: bool = Field(description="False while the app is still working through the library.")
