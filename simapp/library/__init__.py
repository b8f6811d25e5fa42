"""`Library` wires the jobs together. The command line, the page and Python programs all go through it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from simapp import settings
from simapp.catalog import Catalog
from simapp.encoders.client import Encoders
from simapp.errors import ModelsUnavailable, WrongCall
from simapp.library.cleanup import Cleaner, Plan, suggestions
from simapp.library.compare import Comparer, Comparison
from simapp.library.duplicates import Duplicates
from simapp.library.encode import FeatureMaker
from simapp.library.folders import Folders
from simapp.library.grouping import CopyGroup
from simapp.library.indexes import Indexes
from simapp.library.locks import taking_turn
from simapp.library.nominate import Nominator
from simapp.library.pictures import Pictures
from simapp.library.progress import Progress
from simapp.library.prover import Prover
from simapp.library.queries import Queries
from simapp.library.review import OWNER, Review
from simapp.library.scan import Scanner, ScanReport
from simapp.library.search import Result, Searcher
from simapp.library.subjects import Subject, Subjects
from simapp.library.trash import Outcome, Trash
from simapp.records import Answer, Level, PathLike

Paths = PathLike | Iterable[PathLike]


class Library:
    """The pictures of one catalog. Close it, or use it in a `with` block, to stop the encoder process."""

    def __init__(self, catalog: PathLike | None = None) -> None:
        self.catalog = Catalog(settings.catalog_folder(catalog))
        self.encoders = Encoders(self.catalog.folder / "encoders.log")
        self.folders = Folders(self.catalog)
        self.pictures = Pictures(self.catalog)
        self.indexes = Indexes(self.catalog)
        self.trash = Trash(self.catalog)

        prover = Prover(self.catalog, self.pictures)
        nominator = Nominator(self.catalog, self.indexes, prover)
        self.queries = Queries(self.catalog, self.pictures, prover, self.encoders)
        self.duplicates = Duplicates(self.catalog, nominator, prover)
        self.searcher = Searcher(
            self.catalog, self.indexes, self.queries, self.encoders, prover, nominator, self.duplicates
        )
        self.comparer = Comparer(self.queries, self.indexes)
        self.subjects = Subjects(self.catalog, self.indexes, self.pictures, prover)
        self.review = Review(self.catalog, self.queries, self.indexes, self.duplicates)
        self.cleaner = Cleaner(self.catalog, self.duplicates, prover, self.trash)
        self._scanner = Scanner(self.catalog, self.pictures)
        self._features = FeatureMaker(self.catalog, self.pictures, self.encoders)

        self.folders.notice_drives()
        self.trash.reconcile()

    def scan(
        self, folders: Paths = (), levels: Iterable[str] = tuple(Level), progress: Progress | None = None
    ) -> ScanReport:
        """Add or refresh folders; with none named, refresh them all. The pixel level is always scanned."""
        wanted = [_level(level) for level in levels]
        tops = [self.folders.checked(folder) for folder in _listed(folders)]  # all, before any is added
        tops = [self.folders.add(top) for top in tops] or [folder.path for folder in self.folders.all()]
        return self.refresh(tops, wanted, progress or Progress())

    def refresh(self, tops: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
        """Scan those of these folders that are in the library."""
        with taking_turn(self.catalog.folder, "scan", progress):
            self.folders.notice_drives()
            report = self._scanner.scan([top for top in tops if self.catalog.files.folder_of(top)], progress)
        report.models_problem = self.encode(levels, progress)
        return report

    def encode(self, levels: list[Level], progress: Progress) -> str | None:
        """Store the features that these levels lack. Give the reason if the models cannot run."""
        heads = [self.indexes.head(level) for level in levels if level is not Level.PIXEL]
        if heads:
            try:
                with taking_turn(self.catalog.folder, "encoding", progress):
                    self._features.encode_missing(list(dict.fromkeys(b for h in heads for b in h.backbones)), progress)
            except ModelsUnavailable as error:
                return str(error)
        return None

    def warm_up(self, progress: Progress) -> None:
        """Load the models ahead of the first query."""
        if self.indexes.ready(Level.INSTANCE):
            with suppress(ModelsUnavailable):
                self._features.load(self.indexes.head(Level.INSTANCE).backbones, progress)

    def search(
        self,
        images: Paths = (),
        text: str | None = None,
        level: str | None = None,
        k: int | None = None,
        threshold: float | None = None,
    ) -> list[Result]:
        """The best first, one result for each copy group."""
        queries = [self.queries.from_file(image) for image in _listed(images)]
        chosen = _level(level) if level else self.searcher.usual_level(has_words=bool(text))
        return self.searcher.search(queries, text, chosen, k, threshold)

    def compare(self, a: PathLike, b: PathLike, levels: Iterable[str] = tuple(Level)) -> Comparison:
        return self.comparer.compare(self.queries.from_file(a), self.queries.from_file(b), list(map(_level, levels)))

    def dupes(self, progress: Progress | None = None) -> list[CopyGroup]:
        return self.duplicates.all(progress)

    def groups(self, level: str = Level.INSTANCE, progress: Progress | None = None) -> list[Subject]:
        self.searcher.require(_level(level))
        return self.subjects.sets(_level(level), self.dupes(progress))

    def judge(self, a: PathLike, b: PathLike, level: str, verdict: str, labeler: str = OWNER) -> int:
        """Store a verdict on two files, and give its id for `review.take_back`."""
        if verdict not in list(Answer):
            raise WrongCall(f"A verdict is yes, no or unsure, not {verdict!r}.")
        x, y = (self.queries.file_or_query(path) for path in (a, b))
        return self.review.judge(x, y, _level(level), Answer(verdict), labeler)

    def clean(self, apply: bool = False, progress: Progress | None = None) -> Plan:
        """What would go to the trash or, with `apply`, what went."""
        plan = suggestions(self.dupes(progress))
        return self.cleaner.carry_out(plan, progress) if apply else plan

    def undo(self, progress: Progress | None = None) -> Outcome:
        return self.trash.undo(progress or Progress())

    def close(self) -> None:
        self.encoders.close()
        self.queries.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listed(paths: Paths) -> Sequence[PathLike]:
    return list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]


def _level(name: str) -> Level:
    if name not in list(Level):
        raise WrongCall(f"A level is pixel, instance or semantic, not {name!r}.")
    return Level(name)
