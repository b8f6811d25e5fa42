"""`Library` wires the jobs together. The command line, the page and Python programs all go through it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Self, TypeVar

from simapp import settings
from simapp.catalog import Catalog
from simapp.encoders.client import Encoders
from simapp.errors import ModelsUnavailable, SimappError, WrongCall
from simapp.library.cleanup import Cleaner, Plan, suggestions
from simapp.library.compare import Comparer, Comparison
from simapp.library.duplicates import Duplicates
from simapp.library.encode import FeatureMaker
from simapp.library.folders import Folders, as_typed
from simapp.library.grouping import CopyGroup
from simapp.library.indexes import Indexes
from simapp.library.labels.exchange import Exchange, Imported
from simapp.library.labels.queue import Queue
from simapp.library.labels.review import Review
from simapp.library.labels.team import OWNER, Team
from simapp.library.locks import taking_turn
from simapp.library.nominate import Nominator
from simapp.library.pictures import Pictures, write_whole
from simapp.library.progress import Progress
from simapp.library.prover import Prover
from simapp.library.queries import Queries
from simapp.library.ranking import Ranker
from simapp.library.scan import Scanner, ScanReport
from simapp.library.search import Result, Searcher
from simapp.library.subjects import Subject, Subjects
from simapp.library.trash import Outcome, Trash
from simapp.library.tuning.calibration import Calibrator
from simapp.library.tuning.evaluation import Evaluation, Evaluator
from simapp.library.tuning.pair_scores import PairScores
from simapp.library.tuning.sources import Sources
from simapp.library.tuning.thresholds import Thresholds
from simapp.library.tuning.tuner import Recipe, Training, Tuner
from simapp.library.tuning.versions import Versions
from simapp.records import USUAL_LOSS, Answer, Level, Loss, PathLike, Source

Named = TypeVar("Named", bound=StrEnum)
Paths = PathLike | Iterable[PathLike]


class Library:
    """The pictures of one catalog. Close it, or use it in a `with` block, to stop the encoder process."""

    def __init__(self, catalog: PathLike | None = None) -> None:
        self.catalog = Catalog(settings.catalog_folder(catalog))
        self.encoders = Encoders(self.catalog.folder / "encoders.log")
        self.folders = Folders(self.catalog)
        self.pictures = Pictures(self.catalog)
        self.versions = Versions(self.catalog)
        self.thresholds = Thresholds(self.catalog, self.versions)
        self.indexes = Indexes(self.catalog, self.versions)
        self.trash = Trash(self.catalog)
        self.team = Team(self.catalog)

        pictures, indexes, thresholds = self.pictures, self.indexes, self.thresholds
        prover = Prover(self.catalog, pictures)
        nominator = Nominator(self.catalog, indexes, prover)
        self._scanner = Scanner(self.catalog, pictures)
        self._features = FeatureMaker(self.catalog, pictures, self.encoders)
        self.queries = Queries(self.catalog, pictures, prover, self.encoders)
        self.duplicates = Duplicates(self.catalog, nominator, prover)
        ranker = Ranker(indexes, self.queries, self.encoders, prover, nominator)
        self.searcher = Searcher(
            self.catalog, indexes, self.queries, self.encoders, ranker, thresholds, self.duplicates
        )
        self.comparer = Comparer(self.queries, indexes)
        self.subjects = Subjects(self.catalog, indexes, thresholds, pictures, prover)
        self.cleaner = Cleaner(self.catalog, self.duplicates, prover, self.trash)

        pair_scores = PairScores(self.catalog, indexes, self.versions, prover)
        self.review = Review(self.catalog, self.queries, pictures, indexes, thresholds, pair_scores)
        self.queue = Queue(self.catalog, indexes, self.duplicates, thresholds, pair_scores, self.team)
        self.labels = Exchange(self.catalog, pictures, self.queries)
        self.calibrator = Calibrator(self.catalog, indexes, thresholds, pair_scores)
        sources = Sources(self.catalog, self._scanner, self._features, indexes, self.duplicates, prover)
        self.tuner = Tuner(self.catalog, self.versions, sources, self._features, indexes, self.calibrator)
        self._evaluator = Evaluator(self.catalog, sources, self._features, indexes, prover)

        self.folders.notice_drives()
        self.trash.reconcile()

    def scan(
        self, folders: Paths = (), levels: Iterable[str] = tuple(Level), progress: Progress | None = None
    ) -> ScanReport:
        """Add or refresh folders; with none named, refresh them all. The pixel level is always scanned."""
        wanted = [_one_of(Level, level) for level in levels]
        tops = [self.folders.checked(folder) for folder in _listed(folders)]  # all, before any is added
        tops = [self.folders.add(top) for top in tops] or [folder.path for folder in self.folders.all()]
        return self.refresh(tops, wanted, progress or Progress())

    def refresh(self, tops: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
        """Scan those of these folders that are in the library."""
        with taking_turn(self.catalog.folder, "scan", progress):
            self.folders.notice_drives()
            tops = [top for top in tops if self.catalog.files.folder_of(top)]
            # torch takes seconds to import, which the pixel pass can overlap.
            start_models = self.encoders.remote.start if set(levels) - {Level.PIXEL} else lambda: None
            report = self._scanner.scan(tops, progress, on_new=start_models)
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
        chosen = _one_of(Level, level) if level else self.searcher.usual_level(has_words=bool(text))
        return self.searcher.search(queries, text, chosen, k, threshold).results

    def compare(self, a: PathLike, b: PathLike, levels: Iterable[str] = tuple(Level)) -> Comparison:
        return self.comparer.compare(
            self.queries.from_file(a), self.queries.from_file(b), [_one_of(Level, each) for each in levels]
        )

    def dupes(self, progress: Progress | None = None) -> list[CopyGroup]:
        return self.duplicates.all(progress)

    def groups(self, level: str = Level.INSTANCE, progress: Progress | None = None) -> list[Subject]:
        self.searcher.require(_one_of(Level, level))
        return self.subjects.sets(_one_of(Level, level), self.dupes(progress))

    def judge(self, a: PathLike, b: PathLike, level: str, verdict: str, labeler: str = OWNER) -> int:
        """Store a verdict on two files, and give its id for `review.take_back`."""
        x, y = (self.queries.file_or_query(path) for path in (a, b))
        return self.review.judge(x, y, _one_of(Level, level), _one_of(Answer, verdict), labeler)

    def import_labels(self, file: PathLike, level: str | None = None) -> Imported:
        """All rows or none. `level` is for rows that name none."""
        path = as_typed(file)
        try:
            with path.open("rb") as stream:
                data = stream.read(settings.MAX_LABEL_BYTES + 1)
        except OSError as error:
            raise SimappError(f"Cannot read {path}: {error.strerror}.") from error
        return self.labels.import_(data, path.parent, _one_of(Level, level) if level else None)

    def export_labels(self, file: PathLike) -> int:
        """As JSON Lines if the name ends in .jsonl, .ndjson or .json, and else as CSV. Give the number of rows."""
        path = as_typed(file)
        data, rows = self.labels.export(as_json_lines=path.suffix.lower() in (".jsonl", ".ndjson", ".json"))
        write_whole(path, data)
        return rows

    def train(
        self,
        folders: PathLike | None = None,
        no_labels: bool = False,
        loss: str = USUAL_LOSS,
        deep: bool = False,
        progress: Progress | None = None,
    ) -> Training:
        recipe = Recipe(folders, Source.VIEWS if no_labels else None, _one_of(Loss, loss), deep)
        return self.tuner.train(recipe, progress or Progress())

    def evaluate(
        self,
        folders: PathLike,
        queries: PathLike | None = None,
        level: str = Level.INSTANCE,
        ks: Sequence[int] = (),
        progress: Progress | None = None,
    ) -> Evaluation:
        return self._evaluator.evaluate(folders, queries, _one_of(Level, level), ks, progress or Progress())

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


def _one_of(kind: type[Named], name: str) -> Named:
    if name not in list(kind):
        raise WrongCall(f"{name!r} is not one of {', '.join(kind)}.")
    return kind(name)
