"""Find the pictures on drives that are away which an incoming picture may be a copy of.

No index holds these pictures and no proof can read them, so their stored hashes and thumbnails answer.
"""

import numpy as np

from simapp.dedup.candidates import MIN_HASH_MATCH
from simapp.errors import Unreadable
from simapp.indexing import scores
from simapp.matching.alignment import MIN_OUTLINE_MATCH, outline_match
from simapp.models import File
from simapp.queries.query import Query
from simapp.services import Services

MAX_CANDIDATES = 8


def find_offline_match(services: Services, query: Query) -> File | None:
    """An offline file with the query's bytes or, failing that, one that looks like it."""
    known = services.catalog.contents.by_sha256(query.sha256)
    if known and (identical := services.catalog.files.offline_files(known.id)):
        return identical[0]
    ids, hashes = services.catalog.cache.get("offline hashes", lambda: _offline_hashes(services), "files")
    match = scores.hash_match(query.hashes, hashes)
    near = np.flatnonzero(match >= MIN_HASH_MATCH)
    for content_id in ids[near[np.argsort(-match[near])][:MAX_CANDIDATES]].tolist():
        if _looks_like(services, query, content_id) and (files := services.catalog.files.offline_files(content_id)):
            return files[0]
    return None


def _offline_hashes(services: Services) -> tuple[np.ndarray, np.ndarray]:
    """The contents that no connected drive holds, and their upright hashes."""
    ids = np.setdiff1d(services.catalog.files.offline_contents(), np.flatnonzero(services.catalog.columns.live()))
    return ids, services.catalog.contents.hashes(ids.tolist())[:, 0].copy()


def _looks_like(services: Services, query: Query, content_id: int) -> bool:
    try:
        return outline_match(query.match_image, services.verifier.match_image(content_id))[0] > MIN_OUTLINE_MATCH
    except Unreadable:  # without a thumbnail, the hash has to do
        return True
