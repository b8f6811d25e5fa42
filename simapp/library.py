"""`Library` wires the jobs together. The command line, the page and Python programs all go through it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Self, TypeVar

from simapp import config
from simapp.boards.boards import Boards
from simapp.boards.exports import Exported, export_to
from simapp.catalog import Catalog
from simapp.cleanup.apply import Cleaner
from simapp.cleanup.overview import GroupFilter
from simapp.cleanup.plan import Plan
from simapp.cleanup.planner import Planner, suggestions
from simapp.cleanup.trash import Trash, TrashOutcome
from simapp.datasets.evaluation import Evaluation, Evaluator
from simapp.dedup.candidates import CandidateFinder
from simapp.dedup.copy_groups import CopyGroups
from simapp.dedup.grouping import CopyGroup
from simapp.dedup.verifier import Verifier
from simapp.encoders.client import Encoders
from simapp.errors import SimappError, UsageError
from simapp.explore.chains import Chains
from simapp.explore.subjects import Subject, Subjects
from simapp.explore.summaries import Surveys
from simapp.explore.theme_names import Namer
from simapp.explore.themes import Themes
from simapp.fs.atomic import write_whole
from simapp.fs.typed_paths import resolve_typed_path
from simapp.indexing.embed import FeatureMaker
from simapp.indexing.folders import Folders, FolderStatus
from simapp.indexing.indexes import Indexes
from simapp.indexing.links import refresh_links
from simapp.indexing.model_registry import ModelRegistry
from simapp.indexing.pictures import Pictures
from simapp.indexing.quality import Flawed, Traits, main_colours
from simapp.indexing.scan import Scanner, ScanReport
from simapp.indexing.semantic_model import Semantics
from simapp.indexing.thresholds import Thresholds
from simapp.ingest.check import Checker
from simapp.ingest.findings import CheckReport
from simapp.ingest.offline_matches import OfflineMatches
from simapp.jobs.budget import TimeBudget
from simapp.jobs.progress import Progress
from simapp.jobs.runner import JobRunner
from simapp.labeling.calibration import Calibrator
from simapp.labeling.label_files import Exchange, Imported
from simapp.labeling.pair_scores import PairScores
from simapp.labeling.queue import Queue
from simapp.labeling.review import Review
from simapp.labeling.team import OWNER, Team
from simapp.maintenance import backup
from simapp.maintenance.doctor import Doctor
from simapp.maintenance.relocate import relocate
from simapp.media.decoder_pool import DecoderPool
from simapp.models import (
    DEFAULT_LOSS,
    Answer,
    Filter,
    Flaw,
    FolderRule,
    Level,
    Loss,
    PathLike,
    SemanticModel,
    Term,
    TrainingSource,
    Trashed,
)
from simapp.pipeline.pipeline import Intake
from simapp.pipeline.stages import StageName
from simapp.queries.loader import QueryLoader
from simapp.search.compare import Comparer, Comparison
from simapp.search.ranking import Ranker
from simapp.search.request import SearchRequest
from simapp.search.search import Searcher, SearchResults
from simapp.search.terms import Wishes
from simapp.training.fine_tune import TrainConfig, TrainingReport, Tuner
from simapp.training.training_sets import Sources
from simapp.web.access import Access

Named = TypeVar("Named", bound=StrEnum)
Paths = PathLike | Iterable[PathLike]


class Library:
    """The pictures of one catalog. Close it, or use it in a `with` block, to stop the encoder process."""

    def __init__(self, catalog: PathLike | None = None) -> None:
        self.catalog = Catalog(config.catalog_folder(catalog))
        self.encoders = Encoders(self.catalog.folder / "encoders.log")
        self.folders = Folders(self.catalog)
        self.pictures = Pictures(self.catalog)
        self.versions = ModelRegistry(self.catalog)
        self.thresholds = Thresholds(self.catalog, self.versions)
        self.jobs, self._decoders = JobRunner(), DecoderPool()
        self.indexes = Indexes(self.catalog, self.versions, self.jobs)
        self.access = Access(self.catalog)
        self.team = Team(self.catalog)

        pictures, indexes, thresholds = self.pictures, self.indexes, self.thresholds
        verifier = Verifier(self.catalog, pictures)
        candidate_finder = CandidateFinder(self.catalog, indexes, verifier)
        scanner = Scanner(self.catalog, pictures, self._decoders)
        features = FeatureMaker(self.catalog, pictures, self.encoders)
        self.queries = QueryLoader(self.catalog, pictures, verifier, self.encoders)
        self.trash = Trash(self.catalog, pictures, self.queries)
        self.copy_groups = CopyGroups(self.catalog, candidate_finder, verifier, self.jobs)
        ranker = Ranker(indexes, self.queries, verifier, candidate_finder)
        self.traits = Traits(self.catalog, pictures)
        self.searcher = Searcher(
            self.catalog, indexes, self.queries, self.encoders, ranker, thresholds, self.copy_groups, self.traits
        )
        self.comparer = Comparer(self.queries, indexes)
        self.subjects = Subjects(self.catalog, indexes, thresholds, pictures, verifier, self.copy_groups)
        self.checker = Checker(
            self.catalog, indexes, self.queries, ranker, thresholds, OfflineMatches(self.catalog, verifier)
        )
        self.semantics = Semantics(self.catalog, indexes, features)
        self.intake = Intake(
            self.catalog,
            scanner,
            features,
            self.encoders,
            indexes,
            self.semantics,
            self._decoders,
            self.copy_groups,
            self.traits,
        )
        self.themes = Themes(indexes, self.copy_groups, Namer(self.catalog, self.encoders))
        self.chains = Chains(self.catalog, indexes, self.queries, self.copy_groups, self.traits)
        self.boards = Boards(self.catalog, pictures)
        self.wishes = Wishes(self.queries, self.boards, indexes)
        self.planner = Planner(self.catalog, self.copy_groups, verifier)
        self.surveys = Surveys(
            self.catalog, self.jobs, indexes, thresholds, self.copy_groups, self.subjects, self.themes, self.planner
        )
        self.doctor = Doctor(self.catalog, indexes, self.trash, self.encoders)
        self.cleaner = Cleaner(self.catalog, self.copy_groups, self.trash)

        pair_scores = PairScores(self.catalog, indexes, self.versions, verifier)
        self.review = Review(self.catalog, self.queries, pictures, indexes, thresholds, pair_scores)
        self.queue = Queue(self.catalog, indexes, self.copy_groups, thresholds, pair_scores, self.team)
        self.labels = Exchange(self.catalog, pictures, self.queries)
        self.calibrator = Calibrator(self.catalog, indexes, thresholds, pair_scores)
        sources = Sources(self.catalog, scanner, features, indexes, self.copy_groups, verifier)
        self.tuner = Tuner(self.catalog, self.versions, sources, features, indexes, self.calibrator)
        self._evaluator = Evaluator(self.catalog, sources, features, indexes, verifier)

        self.folders.notice_drives()
        self.trash.reconcile()

    def scan(
        self,
        folders: Paths = (),
        levels: Iterable[str] = tuple(Level),
        progress: Progress | None = None,
        ray: str | None = None,
    ) -> ScanReport:
        """Add or refresh folders; with none named, refresh them all. The pixel level is always scanned."""
        wanted = [_one_of(Level, level) for level in levels]
        tops = [self.folders.checked(folder) for folder in _listed(folders)]  # all, before any is added
        tops = [self.folders.add(top) for top in tops] or [folder.path for folder in self.folders.all()]
        if ray:
            return self.intake.refresh_on_ray(ray, tops, wanted, progress or Progress())
        return self.intake.refresh(tops, wanted, progress or Progress())

    def search(
        self,
        images: Paths = (),
        text: str | None = None,
        level: str | None = None,
        k: int | None = None,
        threshold: float | None = None,
        *,
        terms: Iterable[Term] = (),
        colours: Sequence[str] = (),
        only: Filter | None = None,
        variety: float = 0,
        progress: Progress | None = None,
    ) -> SearchResults:
        """The best first, one result for each copy group."""
        terms = [*(Term(image=each) for each in _listed(images)), Term(text=text), *terms]
        request = SearchRequest(Level.PIXEL, (), (), colours, only or Filter(), variety, k, threshold)
        request = self.wishes.completed(
            request, terms, _one_of(Level, level) if level else None, self.queries.from_file
        )
        return self.searcher.search(request, TimeBudget.within(None, progress))

    def check(self, paths: Paths, progress: Progress | None = None) -> CheckReport:
        """Say of each file, and of each picture in a folder, whether the library has it."""
        return self.checker.check_paths(_listed(paths), progress or Progress())

    def chain(self, a: PathLike, b: PathLike, level: str = Level.SEMANTIC) -> list[tuple[Path, float | None]]:
        """The pictures from a to b, each with its score against the one before."""
        self.searcher.require(_one_of(Level, level))
        _, *between, last = self.chains.between(self.queries.from_file(a), self.queries.from_file(b), Level(level))
        steps = [(step.file.path, step.score) for step in between if step.file]
        return [(resolve_typed_path(a), None), *steps, (resolve_typed_path(b), last.score)]

    def palette(self, image: PathLike) -> list[tuple[str, float]]:
        return main_colours(self.queries.from_file(image).thumbnail)

    def flawed(self, flaws: Iterable[str] = tuple(Flaw), progress: Progress | None = None) -> list[Flawed]:
        wanted = [_one_of(Flaw, flaw) for flaw in flaws]
        self.intake.run(progress or Progress(), StageName.QUALITY)
        return sorted(self.traits.flawed(wanted)[0], key=lambda each: each[0].path)

    def export_board(self, name: str, target: PathLike) -> Exported:
        return export_to(self.pictures, self.boards.pictures(self.boards.named(name)), resolve_typed_path(target))

    def use_model(self, model: str, progress: Progress | None = None) -> None:
        """Switch the semantic level to another model."""
        self.semantics.choose(_one_of(SemanticModel, model))
        self.semantics.finish_switch(progress or Progress())

    def compare(self, a: PathLike, b: PathLike, levels: Iterable[str] = tuple(Level)) -> Comparison:
        return self.comparer.compare(
            self.queries.from_file(a), self.queries.from_file(b), [_one_of(Level, each) for each in levels]
        )

    def dupes(self, progress: Progress | None = None) -> list[CopyGroup]:
        progress = progress or Progress()
        self.copy_groups.invalidate()
        self.intake.run(progress, StageName.DETAILS, StageName.COPIES)
        return self.copy_groups.current().groups

    def groups(self, level: str = Level.INSTANCE, progress: Progress | None = None) -> list[Subject]:
        """Sets of one subject at the instance level, and themes at the semantic level."""
        if (chosen := _one_of(Level, level)) is Level.PIXEL:
            raise UsageError("Groups of the same picture are called dupes.")
        self.searcher.require(chosen)
        self.dupes(progress := progress or Progress())
        if chosen is Level.SEMANTIC:
            themes = self.themes.find(None, progress)
            return [self.subjects.described(theme.contents.tolist(), theme.name) for theme in themes]
        return [self.subjects.described(each) for each in self.subjects.sets(None, progress)]

    def judge(self, a: PathLike, b: PathLike, level: str, verdict: str, labeler: str = OWNER) -> int:
        """Store a verdict on two files, and give its id for `review.take_back`."""
        x, y = (self.queries.file_or_query(path) for path in (a, b))
        return self.review.judge(x, y, _one_of(Level, level), _one_of(Answer, verdict), labeler)

    def import_labels(self, file: PathLike, level: str | None = None) -> Imported:
        """All rows or none. `level` is for rows that name none."""
        path = resolve_typed_path(file)
        try:
            with path.open("rb") as stream:
                data = stream.read(config.MAX_LABEL_BYTES + 1)
        except OSError as error:
            raise SimappError(f"Cannot read {path}: {error.strerror}.") from error
        return self.labels.import_(data, path.parent, _one_of(Level, level) if level else None)

    def export_labels(self, file: PathLike) -> int:
        """As JSON Lines if the name ends in .jsonl, .ndjson or .json, and else as CSV. Give the number of rows."""
        path = resolve_typed_path(file)
        data, rows = self.labels.export(as_json_lines=path.suffix.lower() in (".jsonl", ".ndjson", ".json"))
        write_whole(path, data)
        return rows

    def train(
        self,
        folders: PathLike | None = None,
        no_labels: bool = False,
        loss: str = DEFAULT_LOSS,
        deep: bool = False,
        progress: Progress | None = None,
    ) -> TrainingReport:
        config = TrainConfig(folders, TrainingSource.VIEWS if no_labels else None, _one_of(Loss, loss), deep)
        return self.tuner.train(config, progress or Progress())

    def evaluate(
        self,
        folders: PathLike,
        queries: PathLike | None = None,
        level: str = Level.INSTANCE,
        ks: Sequence[int] = (),
        progress: Progress | None = None,
    ) -> Evaluation:
        return self._evaluator.evaluate(folders, queries, _one_of(Level, level), ks, progress or Progress())

    def clean(self, apply: bool = False, progress: Progress | None = None, folder: PathLike | None = None) -> Plan:
        """What would go to the trash or, with `apply`, what went. With a `folder`, only files inside it go."""
        only = GroupFilter(folder=None if folder is None else self.folders.checked(folder))
        refresh_links(self.catalog)
        plan = suggestions(self.dupes(progress), only.passes)
        return self.cleaner.carry_out(plan, progress) if apply else plan

    def undo(self, progress: Progress | None = None) -> TrashOutcome:
        """Restore the last clean-up that still has files in the trash."""
        return self.trash.undo(progress or Progress())

    def trashed(self) -> list[Trashed]:
        """What is in the trash, the newest first."""
        return self.trash.items()

    def restore(self, paths: Paths, progress: Progress | None = None) -> TrashOutcome:
        """Bring back the trashed files that were at these paths, or inside these folders."""
        places = [resolve_typed_path(path) for path in _listed(paths)]
        homes = [item.path for item in self.trashed()]
        for place in places:
            if not any(home.is_relative_to(place) for home in homes):
                raise UsageError(f"Nothing from {place} is in the trash.")
        return self.trash.restore(lambda item: any(map(item.path.is_relative_to, places)), progress or Progress())

    def empty_trash(self, anyway: bool = False, progress: Progress | None = None) -> TrashOutcome:
        """Delete what is in the trash for good. Without `anyway`, a file whose deletion would lose something stays."""
        return self.trash.empty([item.id for item in self.trashed()], progress or Progress(), anyway)

    def list_folders(self) -> list[FolderStatus]:
        """The library's folders, the folders with a rule, and the drives that are away."""
        return self.folders.listed()

    def remove_folder(self, folder: PathLike) -> None:
        """Take a folder out of the library. No file is touched, and verdicts are kept."""
        self.folders.remove_path(folder)

    def set_folder_rule(self, folder: PathLike, rule: str | None) -> None:
        """Give a folder the rule "protect" or "prefer", or clear its rule with None."""
        self.folders.set_rule(folder, _one_of(FolderRule, rule) if rule else None)

    def back_up(self, folder: PathLike | None = None) -> Path:
        return backup.back_up(self.catalog, folder)

    def relocate(self, old: PathLike, new: PathLike, progress: Progress | None = None) -> Path:
        return relocate(self.catalog, self.folders, old, new, progress or Progress())

    def close(self) -> None:
        self._decoders.interrupt()
        self.encoders.close()
        self.jobs.stop()
        self.catalog.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listed(paths: Paths) -> Sequence[PathLike]:
    return list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]


def _one_of(kind: type[Named], name: str) -> Named:
    if name not in list(kind):
        raise UsageError(f"{name!r} is not one of {', '.join(kind)}.")
    return kind(name)
