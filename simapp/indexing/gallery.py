"""Galleries: the sets of pictures that a query is searched in. One is the library, and one a folder outside it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from simapp.ann import Hits, Subset
from simapp.catalog import Catalog
from simapp.catalog.column_cache import mask_and, mask_of
from simapp.encoders.head import Head
from simapp.indexing.indexes import Indexes, merge_hits

if TYPE_CHECKING:
    from simapp.ann.exact import ExactIndex

ORIENTATIONS = 8
HASH_BYTES = 8


class Gallery(ABC):
    """Contents that can be searched by hash and by vector. A `head` of None stands for the perceptual hashes."""

    def __init__(self, catalog: Catalog, indexes: Indexes, among: Subset | None = None) -> None:
        """Searches give only contents that are in `among`, if there is such a filter."""
        self._catalog = catalog
        self._indexes = indexes
        self.among = among

    @abstractmethod
    def members(self, head: Head | None) -> np.ndarray:
        """Give a mask of the contents that a head can search, whatever the filter. It loads no index."""

    @abstractmethod
    def index(self, head: Head | None) -> "ExactIndex":
        """Give the index of a head's members, whatever the filter."""

    def allowed(self) -> Subset:
        """Give the contents that pass the filter, for a search that uses no index."""
        return self.among or Subset(self.members(None))

    def vectors(self, head: Head, ids: list[int]) -> np.ndarray:
        """Give a row for each of these contents, as the head's index holds it."""
        return self._indexes.vectors(head, ids)

    def search_vectors(self, head: Head, vectors: np.ndarray, k: int) -> list[Hits]:
        """Find the `k` nearest contents for each row of `vectors`."""
        return self.index(head).search(vectors, k, self.among)

    def search_hashes(self, hashes: np.ndarray, k: int) -> list[Hits]:
        """Find the `k` nearest contents for each picture's 8 hashes, in whichever orientation is nearest."""
        hits = self.index(None).search(hashes.reshape(-1, HASH_BYTES), k, self.among)
        return [merge_hits(hits[start : start + ORIENTATIONS])[:k] for start in range(0, len(hits), ORIENTATIONS)]

    def search_contents(self, head: Head | None, ids: list[int], k: int) -> list[Hits]:
        """Find the `k` nearest contents for each of these stored contents. A member finds itself too."""
        if head is None:
            return self.search_hashes(self._catalog.contents.hashes(ids), k)
        return self.search_vectors(head, self.vectors(head, ids), k)


class LibraryGallery(Gallery):
    """The pictures of the library, in its lasting indexes."""

    def members(self, head: Head | None) -> np.ndarray:
        """Give a mask of the contents on connected drives that have the head's features."""
        return self._indexes.members(head)

    def index(self, head: Head | None) -> "ExactIndex":
        """Give the library's index, brought up to date."""
        if head is None:
            return self._indexes.hash_index()
        return self._indexes.vector_index(head)


class FolderGallery(Gallery):
    """The pictures of a data set, in the library or not, in indexes that last as long as this object."""

    def __init__(self, catalog: Catalog, indexes: Indexes, ids: Iterable[int]) -> None:
        super().__init__(catalog, indexes)
        self._mask = mask_of(ids)
        self._built: dict[Head | None, ExactIndex] = {}
        self._lock = threading.Lock()

    def members(self, head: Head | None) -> np.ndarray:
        """Give a mask of the folder's contents that have the head's features."""
        if head is None:
            return self._mask
        return mask_and(self._mask, self._catalog.columns.having(backbone.id for backbone in head.backbones))

    def index(self, head: Head | None) -> "ExactIndex":
        """Give an exact index. It is built on first use, so the pictures must be embedded by then."""
        from simapp.ann.exact import ExactIndex  # FAISS is slow to import

        with self._lock:
            if head not in self._built:
                load = self._upright_hashes if head is None else partial(self.vectors, head)
                index = ExactIndex(load, binary=head is None)
                index.sync(self.members(head))
                self._built[head] = index
            return self._built[head]

    def _upright_hashes(self, ids: list[int]) -> np.ndarray:
        return self._catalog.contents.hashes(ids)[:, 0]
