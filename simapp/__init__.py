"""Find duplicate and similar images on your own machine."""

from typing import TYPE_CHECKING

from simapp.errors import SimappError
from simapp.models import Filter, Term

if TYPE_CHECKING:
    from simapp.library import Library

__all__ = ["Filter", "Library", "SimappError", "Term"]


def __getattr__(name: str) -> object:
    # On first use only: the encoder process imports this package too, and must never load FAISS.
    if name == "Library":
        from simapp.library import Library

        return Library
    raise AttributeError(name)
