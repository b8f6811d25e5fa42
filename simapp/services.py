"""The objects that hold state for one open catalog. Everything else in simapp is a function that takes them."""

from pathlib import Path

from simapp.dedup.candidates import CandidateFinder
from simapp.dedup.copy_groups import CopyGroups
from simapp.dedup.verifier import Verifier
from simapp.indexing.services import IndexingServices
from simapp.queries.loader import QueryLoader


class Services(IndexingServices):
    """The indexing services, with those that find copies and hold query pictures."""

    def __init__(self, catalog_folder: Path) -> None:
        super().__init__(catalog_folder)
        self.verifier = Verifier(self.catalog, self.pictures)
        self.candidate_finder = CandidateFinder(self.catalog, self.indexes, self.verifier)
        self.copy_groups = CopyGroups(self.catalog, self.candidate_finder, self.verifier, self.jobs)
        self.queries = QueryLoader(self.catalog, self.pictures, self.verifier, self.encoders)
