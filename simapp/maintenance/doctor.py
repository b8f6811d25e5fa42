"""Check all that simapp keeps, and repair what can be rebuilt. It never touches a user's pictures."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from simapp.catalog import Catalog
from simapp.catalog.schema_check import check_schema, repair_schema
from simapp.cleanup.trash import reconcile_trash, trashed_items
from simapp.config import TRASH_FOLDER
from simapp.encoders.head import LAYOUT, SEMANTIC_HEADS
from simapp.encoders.inspection import downloaded, inspect_weights
from simapp.errors import SimappError
from simapp.indexing import live_index
from simapp.indexing.folders import lost_rules
from simapp.jobs.locks import try_job_lock
from simapp.jobs.progress import Progress
from simapp.media.views import MODEL_SIDE
from simapp.models import Level
from simapp.services import Services

State = Literal["ok", "note", "repaired", "problem"]
Remark = tuple[State, str]


@dataclass(frozen=True)
class Diagnosis:
    part: str
    state: State
    detail: str


def diagnose(services: Services, progress: Progress) -> list[Diagnosis]:
    checks = {
        "catalog": _check_catalog(services.catalog),
        "folders": _folders(services),
        "indexes": _index_files(services, progress),
        "trash": _trash_folders(services),
        "models": _models(services),
        "device": _device(services),
    }
    found = []
    for part, remarks in checks.items():
        progress.begin(f"Checking the {part}")
        try:
            for remark in remarks:
                found.append(Diagnosis(part, *remark))
        except (SimappError, OSError) as error:
            found.append(Diagnosis(part, "problem", str(error)))
    return found


def _check_catalog(catalog: Catalog) -> Iterator[Remark]:
    """The database file's permissions, its integrity and its schema."""
    path = catalog.folder / "catalog.db"
    if os.name == "posix" and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        for database_file in path.parent.glob("catalog.db*"):
            database_file.chmod(0o600)
        yield "repaired", "Other users could read it. Now only you can."

    faults = catalog.database.faults()
    differences = [] if faults else check_schema(catalog)
    faults += [
        str(difference) for difference in differences if not (difference.is_repairable or difference.is_addition)
    ]
    if faults:
        yield "problem", f"{path} is damaged ({faults[0]}). Export your labels, and restore a backup."
        return

    repairable = [difference for difference in differences if difference.is_repairable]
    if repairable:
        repair_schema(catalog, repairable)
    for difference in differences:
        if difference.is_repairable:
            yield "repaired", f"The {difference.kind} {difference.name} was {difference.state}, and is recreated."
        else:
            yield "note", f"The {difference.kind} {difference.name} is not simapp's, and is left as it is."
    yield "ok", f"{path} is sound."


def _folders(services: Services) -> Iterator[Remark]:
    for folder in services.catalog.files.folders():
        if folder.online:
            yield "ok", f"{folder.path} has {folder.files:,} pictures."
        else:
            yield "note", f"{folder.path} is offline. If it has moved, run `simapp relocate OLD NEW`."
    for drive in services.catalog.files.drives.all():
        if not drive.online:
            advice = "If its drive will not return, run `simapp folders remove` on it."
            yield "note", f"{drive.path} is offline, with {drive.files_away:,} pictures. {advice}"
    for path in lost_rules(services.catalog):
        advice = "Scan its new place, or run `simapp folders unmark` on it."
        yield "note", f"{path} has a rule, but cannot be found. {advice}"
    total = services.indexes.ready(Level.PIXEL)
    for level in Level:
        if lacking := total - services.indexes.ready(level):
            yield "note", f"{lacking:,} pictures lack the {level} level. `simapp scan` adds it."


def _index_files(services: Services, progress: Progress) -> Iterator[Remark]:
    heads = [services.indexes.head(Level.INSTANCE), services.indexes.head(Level.SEMANTIC), LAYOUT]
    large = [head for head in heads if services.indexes.members(head).sum() >= live_index.EXACT_BELOW]
    for head in large:
        if services.indexes.kept(head).stored():
            yield "ok", f"{services.indexes.path(head).name} is sound."
        else:
            services.indexes.of_vectors(head, progress)
            yield "repaired", f"{services.indexes.path(head).name} was missing, stale or damaged, and is rebuilt."
    if not large:
        yield "ok", "They are exact, and are built from the catalog when needed."
    for path in set(services.indexes.folder.iterdir()) - {*map(services.indexes.path, heads)}:
        with try_job_lock(services.catalog.folder, path.with_suffix(".index").name) as free:
            if free and path.suffix in (".index", ".part") and path.stem not in _awaited(services):
                path.unlink()
                yield "repaired", f"{path.name} was left over, and is removed."


def _awaited(services: Services) -> list[str]:
    """The index of a semantic model that is about to serve."""
    learning = services.catalog.learning
    return [SEMANTIC_HEADS[learning.wanted_model()].id] * (learning.wanted_model() != learning.semantic_model())


def _trash_folders(services: Services) -> Iterator[Remark]:
    reconcile_trash(services)
    items, unfinished = trashed_items(services), services.catalog.journal.unfinished()
    for item in unfinished:
        yield "problem", f"A move of {item.path} is unfinished. Connect its drive, and run this again."
    stored = {move.stored for item in items + unfinished for move in item.moves}
    if missing := sum(not os.path.lexists(item.moves[0].stored) for item in items):
        yield "note", f"{missing:,} trashed files are gone, or their drive is not connected."
    for folder in services.catalog.files.folders():
        inside = (folder.path / TRASH_FOLDER).rglob("*")
        if strays := sum(path.is_file() and path not in stored for path in inside):
            yield (
                "note",
                f"{folder.path / TRASH_FOLDER} holds {strays:,} files that this catalog did not put there.",
            )
    yield "ok", f"It holds {len(items):,} files."


def _models(services: Services) -> Iterator[Remark]:
    heads = map(services.indexes.head, (Level.INSTANCE, Level.SEMANTIC))
    for backbone in dict.fromkeys(each.pretrained for head in heads for each in head.backbones):
        answers: dict[str, Remark] = {
            "sound": ("ok", f"{backbone.title} is downloaded and whole."),
            "absent": ("note", f"{backbone.title} is not downloaded yet. The next scan fetches it."),
            "removed": ("repaired", f"{backbone.title} was damaged, and is removed. The next scan fetches it."),
        }
        yield answers[inspect_weights(backbone)]


def _device(services: Services) -> Iterator[Remark]:
    backbones = services.indexes.head(Level.INSTANCE).backbones
    if not all(map(downloaded, backbones)):
        yield "note", "It cannot be tried without the models."
        return
    services.encoders.load(backbones, lambda _: None)
    noise = np.random.default_rng(0).integers(0, 256, (1, MODEL_SIDE, MODEL_SIDE, 3), np.uint8)
    if all(np.isfinite(rows).all() for rows in services.encoders.encode_images(backbones, noise).values()):
        yield "ok", f"The models run on {services.encoders.device}."
    else:
        yield "problem", f"The models give no numbers on {services.encoders.device}. Try SIMAPP_BACKEND=onnx."
