"""`Library` wires the jobs together. The command line, the page and Python programs all go through it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Self, TypeVar

from simapp import config
from simapp.boards.boards import board_named, board_pictures
from simapp.boards.exports import Exported, export_to
from simapp.cleanup.apply import apply_plan
from simapp.cleanup.overview import GroupFilter
from simapp.cleanup.plan import Plan
from simapp.cleanup.planner import suggestions
from simapp.cleanup.trash import (
    TrashOutcome,
    empty_trash,
    reconcile_trash,
    restore_from_trash,
    trashed_items,
    undo_last_cleanup,
)
from simapp.datasets.evaluation import Evaluation, evaluate_search
from simapp.dedup.grouping import CopyGroup
from simapp.errors import SimappError, UsageError
from simapp.explore.chains import find_chain
from simapp.explore.subjects import Subject, describe_subject, find_subject_sets
from simapp.explore.themes import find_themes
from simapp.fs.atomic import write_whole
from simapp.fs.typed_paths import resolve_typed_path
from simapp.indexing.folders import (
    FolderStatus,
    add_folder,
    existing_folder,
    folder_statuses,
    library_folders,
    refresh_drives,
    remove_folder,
    set_folder_rule,
)
from simapp.indexing.links import refresh_links
from simapp.indexing.quality import Flawed, flawed_pictures, main_colours
from simapp.indexing.scan import ScanReport
from simapp.indexing.semantic_model import choose_semantic_model, finish_model_switch
from simapp.ingest.check import check_paths
from simapp.ingest.findings import CheckReport
from simapp.jobs.budget import TimeBudget
from simapp.jobs.progress import Progress
from simapp.labeling.label_files import Imported, export_labels, import_labels
from simapp.labeling.review import add_verdict
from simapp.labeling.team import OWNER
from simapp.maintenance import backup
from simapp.maintenance.relocate import relocate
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
from simapp.pipeline.pipeline import refresh_library, refresh_library_on_ray, update_stages
from simapp.pipeline.stages import StageName
from simapp.search.compare import Comparison, compare_pictures
from simapp.search.request import SearchRequest
from simapp.search.search import SearchResults, require_level, run_search
from simapp.search.terms import resolve_request
from simapp.services import Services
from simapp.training.fine_tune import TrainConfig, TrainingReport, fine_tune

Named = TypeVar("Named", bound=StrEnum)
Paths = PathLike | Iterable[PathLike]


class Library:
    """The pictures of one catalog. Close it, or use it in a `with` block, to stop the encoder process."""

    def __init__(self, catalog: PathLike | None = None) -> None:
        self.services = Services(config.catalog_folder(catalog))
        refresh_drives(self.services.catalog)
        reconcile_trash(self.services)

    def scan(
        self,
        folders: Paths = (),
        levels: Iterable[str] = tuple(Level),
        progress: Progress | None = None,
        ray: str | None = None,
    ) -> ScanReport:
        """Add or refresh folders; with none named, refresh them all. The pixel level is always scanned."""
        wanted = [_one_of(Level, level) for level in levels]
        tops = [
            existing_folder(self.services.catalog, folder) for folder in _listed(folders)
        ]  # all, before any is added
        tops = [add_folder(self.services.catalog, top) for top in tops] or [
            folder.path for folder in library_folders(self.services.catalog)
        ]
        if ray:
            return refresh_library_on_ray(self.services, ray, tops, wanted, progress or Progress())
        return refresh_library(self.services, tops, wanted, progress or Progress())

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
        request = resolve_request(
            self.services, request, terms, _one_of(Level, level) if level else None, self.services.queries.from_file
        )
        return run_search(self.services, request, TimeBudget.within(None, progress))

    def check(self, paths: Paths, progress: Progress | None = None) -> CheckReport:
        """Say of each file, and of each picture in a folder, whether the library has it."""
        return check_paths(self.services, _listed(paths), progress or Progress())

    def chain(self, a: PathLike, b: PathLike, level: str = Level.SEMANTIC) -> list[tuple[Path, float | None]]:
        """The pictures from a to b, each with its score against the one before."""
        require_level(self.services, _one_of(Level, level))
        _, *between, last = find_chain(
            self.services, self.services.queries.from_file(a), self.services.queries.from_file(b), Level(level)
        )
        steps = [(step.file.path, step.score) for step in between if step.file]
        return [(resolve_typed_path(a), None), *steps, (resolve_typed_path(b), last.score)]

    def palette(self, image: PathLike) -> list[tuple[str, float]]:
        return main_colours(self.services.queries.from_file(image).thumbnail)

    def flawed(self, flaws: Iterable[str] = tuple(Flaw), progress: Progress | None = None) -> list[Flawed]:
        wanted = [_one_of(Flaw, flaw) for flaw in flaws]
        update_stages(self.services, progress or Progress(), StageName.QUALITY)
        return sorted(flawed_pictures(self.services, wanted)[0], key=lambda each: each[0].path)

    def export_board(self, name: str, target: PathLike) -> Exported:
        return export_to(
            self.services.pictures,
            board_pictures(self.services, board_named(self.services, name)),
            resolve_typed_path(target),
        )

    def use_model(self, model: str, progress: Progress | None = None) -> None:
        """Switch the semantic level to another model."""
        choose_semantic_model(self.services, _one_of(SemanticModel, model))
        finish_model_switch(self.services, progress or Progress())

    def compare(self, a: PathLike, b: PathLike, levels: Iterable[str] = tuple(Level)) -> Comparison:
        return compare_pictures(
            self.services,
            self.services.queries.from_file(a),
            self.services.queries.from_file(b),
            [_one_of(Level, each) for each in levels],
        )

    def dupes(self, progress: Progress | None = None) -> list[CopyGroup]:
        progress = progress or Progress()
        self.services.copy_groups.invalidate()
        update_stages(self.services, progress, StageName.DETAILS, StageName.COPIES)
        return self.services.copy_groups.current().groups

    def groups(self, level: str = Level.INSTANCE, progress: Progress | None = None) -> list[Subject]:
        """Sets of one subject at the instance level, and themes at the semantic level."""
        if (chosen := _one_of(Level, level)) is Level.PIXEL:
            raise UsageError("Groups of the same picture are called dupes.")
        require_level(self.services, chosen)
        self.dupes(progress := progress or Progress())
        if chosen is Level.SEMANTIC:
            themes = find_themes(self.services, None, progress)
            return [describe_subject(self.services, theme.contents.tolist(), theme.name) for theme in themes]
        return [describe_subject(self.services, each) for each in find_subject_sets(self.services, None, progress)]

    def judge(self, a: PathLike, b: PathLike, level: str, verdict: str, labeler: str = OWNER) -> int:
        """Store a verdict on two files, and give its id for `review.take_back`."""
        x, y = (self.services.queries.file_or_query(path) for path in (a, b))
        return add_verdict(self.services, x, y, _one_of(Level, level), _one_of(Answer, verdict), labeler)

    def import_labels(self, file: PathLike, level: str | None = None) -> Imported:
        """All rows or none. `level` is for rows that name none."""
        path = resolve_typed_path(file)
        try:
            with path.open("rb") as stream:
                data = stream.read(config.MAX_LABEL_BYTES + 1)
        except OSError as error:
            raise SimappError(f"Cannot read {path}: {error.strerror}.") from error
        return import_labels(self.services, data, path.parent, _one_of(Level, level) if level else None)

    def export_labels(self, file: PathLike) -> int:
        """As JSON Lines if the name ends in .jsonl, .ndjson or .json, and else as CSV. Give the number of rows."""
        path = resolve_typed_path(file)
        data, rows = export_labels(self.services, as_json_lines=path.suffix.lower() in (".jsonl", ".ndjson", ".json"))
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
        return fine_tune(self.services, config, progress or Progress())

    def evaluate(
        self,
        folders: PathLike,
        queries: PathLike | None = None,
        level: str = Level.INSTANCE,
        ks: Sequence[int] = (),
        progress: Progress | None = None,
    ) -> Evaluation:
        return evaluate_search(self.services, folders, queries, _one_of(Level, level), ks, progress or Progress())

    def clean(self, apply: bool = False, progress: Progress | None = None, folder: PathLike | None = None) -> Plan:
        """What would go to the trash or, with `apply`, what went. With a `folder`, only files inside it go."""
        only = GroupFilter(folder=None if folder is None else existing_folder(self.services.catalog, folder))
        refresh_links(self.services.catalog)
        plan = suggestions(self.dupes(progress), only.passes)
        return apply_plan(self.services, plan, progress) if apply else plan

    def undo(self, progress: Progress | None = None) -> TrashOutcome:
        """Restore the last clean-up that still has files in the trash."""
        return undo_last_cleanup(self.services, progress or Progress())

    def trashed(self) -> list[Trashed]:
        """What is in the trash, the newest first."""
        return trashed_items(self.services)

    def restore(self, paths: Paths, progress: Progress | None = None) -> TrashOutcome:
        """Bring back the trashed files that were at these paths, or inside these folders."""
        places = [resolve_typed_path(path) for path in _listed(paths)]
        homes = [item.path for item in self.trashed()]
        for place in places:
            if not any(home.is_relative_to(place) for home in homes):
                raise UsageError(f"Nothing from {place} is in the trash.")
        return restore_from_trash(
            self.services, lambda item: any(map(item.path.is_relative_to, places)), progress or Progress()
        )

    def empty_trash(self, anyway: bool = False, progress: Progress | None = None) -> TrashOutcome:
        """Delete what is in the trash for good. Without `anyway`, a file whose deletion would lose something stays."""
        return empty_trash(self.services, [item.id for item in self.trashed()], progress or Progress(), anyway)

    def list_folders(self) -> list[FolderStatus]:
        """The library's folders, the folders with a rule, and the drives that are away."""
        return folder_statuses(self.services.catalog)

    def remove_folder(self, folder: PathLike) -> None:
        """Take a folder out of the library. No file is touched, and verdicts are kept."""
        remove_folder(self.services.catalog, folder)

    def set_folder_rule(self, folder: PathLike, rule: str | None) -> None:
        """Give a folder the rule "protect" or "prefer", or clear its rule with None."""
        set_folder_rule(self.services.catalog, folder, _one_of(FolderRule, rule) if rule else None)

    def back_up(self, folder: PathLike | None = None) -> Path:
        return backup.back_up(self.services.catalog, folder)

    def relocate(self, old: PathLike, new: PathLike, progress: Progress | None = None) -> Path:
        return relocate(self.services.catalog, old, new, progress or Progress())

    def close(self) -> None:
        self.services.close()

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
