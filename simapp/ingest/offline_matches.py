"""Find the pictures on offline drives that an incoming picture may be a copy of.

No index holds these pictures and no proof can read them, so their stored hashes and thumbnails answer.
"""

import numpy as np

from simapp.catalog import Catalog
from simapp.dedup.candidates import MIN_HASH_MATCH
from simapp.dedup.verifier import Verifier
from simapp.errors import Unreadable
from simapp.indexing.scores import hash_match
from simapp.matching.alignment import MIN_OUTLINE_MATCH, outline_match
from simapp.models import File
from simapp.queries.query import Query

MAX_CANDIDATES = 8


def find_offline_match(catalog: Catalog, verifier: Verifier, query: Query) -> File | None:
    """Find an offline file with the query's bytes or, failing that, one that looks like it."""
    content = catalog.contents.by_sha256(query.sha256)
    if content is not None:
        identical = catalog.files.offline_files(content.id)
        if identical:
            return identical[0]
    for content_id in _hash_candidates(catalog, query):
        if _outlines_match(verifier, query, content_id):
            files = catalog.files.offline_files(content_id)
            if files:
                return files[0]
    return None


def _hash_candidates(catalog: Catalog, query: Query) -> list[int]:
    """Give the offline contents whose hashes are near the query's, the nearest first."""
    ids, hashes = catalog.cache.get("offline hashes", lambda: _offline_hashes(catalog), "files")
    matches = hash_match(query.hashes, hashes)
    near = np.flatnonzero(matches >= MIN_HASH_MATCH)
    nearest_first = near[np.argsort(-matches[near])]
    return ids[nearest_first[:MAX_CANDIDATES]].tolist()


def _offline_hashes(catalog: Catalog) -> tuple[np.ndarray, np.ndarray]:
    """Give the contents that no connected drive holds, and their upright hashes."""
    ids = np.setdiff1d(catalog.files.offline_contents(), np.flatnonzero(catalog.columns.live()))
    return ids, catalog.contents.hashes(ids.tolist())[:, 0].copy()


def _outlines_match(verifier: Verifier, query: Query, content_id: int) -> bool:
    try:
        return outline_match(query.match_image, verifier.match_image(content_id))[0] > MIN_OUTLINE_MATCH
    except Unreadable:  # without a thumbnail, the hash has to do
        return True
