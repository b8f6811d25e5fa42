"""The SQLite catalog. It is the truth: indexes and thumbnails are rebuilt from it."""

from pathlib import Path

from simapp.catalog.assignments import Assignments
from simapp.catalog.choices import Choices
from simapp.catalog.contents import Contents
from simapp.catalog.database import Database
from simapp.catalog.files import Files
from simapp.catalog.journal import Journal
from simapp.catalog.learning import Learning
from simapp.catalog.proofs import Proofs
from simapp.catalog.verdicts import Verdicts


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / "catalog.db")
        self.files = Files(self.database)
        self.contents = Contents(self.database)
        self.proofs = Proofs(self.database)
        self.verdicts = Verdicts(self.database)
        self.assignments = Assignments(self.database)
        self.learning = Learning(self.database)
        self.choices = Choices(self.database)
        self.journal = Journal(self.database)
