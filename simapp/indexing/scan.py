"""The pixel pass: bring the catalog in line with what is on disk."""

import os
import time
from collections.abc import Callable, Collection, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from simapp.catalog.files import stamped_path, unstamped
from simapp.catalog.succession import departed_by_look, supersede
from simapp.errors import Unreadable
from simapp.fs.walk import Layout, walk
from simapp.indexing.drives import offline_places, record_drives
from simapp.indexing.moved_folders import RuleFollower, update_scanned_signatures
from simapp.indexing.services import IndexingServices
from simapp.jobs.parallel import parallel_map
from simapp.jobs.progress import Progress
from simapp.models import FileStat, Fingerprint, Skipped

SECONDS_PER_COMMIT = 0.5
FILES_PER_TICK = 512


@dataclass
class ScanReport:
    indexed: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    offline: list[Path] = field(default_factory=list)
    # Why the instance and semantic levels are incomplete, if they are.
    models_problem: str | None = None


@dataclass(frozen=True)
class ScannedFile:
    path: Path
    stamp: FileStat
    sha256: str
    content: int | Fingerprint  # the id of a known content, or all that is needed to add a new one
    features: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Survey:
    """How one folder on disk differs from what the catalog holds."""

    top: Path
    layout: Layout
    changed: list[tuple[str, FileStat]]  # new files too
    gone: list[Path]


# Reads files, in any order.
Reader = Callable[[list[tuple[str, FileStat]]], Generator[ScannedFile | Skipped, None, None]]


def scan_folders(
    services: IndexingServices,
    tops: list[Path],
    progress: Progress,
    on_new: Callable[[], object],
    read: Reader | None = None,
    again: Collection[Path] = (),
) -> ScanReport:
    """Scan folders of the library. `on_new` is called once, at the first picture that the catalog has never seen.

    The files in `again` are read even if they have not changed.
    """
    report = ScanReport()
    tops = sorted(top for top in set(tops) if not any(other in tops for other in top.parents))
    files = services.catalog.files
    offline = offline_places(files)
    reachable = [top for top in tops if not any(map(top.is_relative_to, offline))]

    progress.begin("Looking for pictures")
    surveys = [_survey(services, top, again, report, progress) for top in reachable]
    changed = [found for survey in surveys for found in survey.changed]
    departed = _settle_places(services, surveys, changed, progress)
    report.offline = _offline_among(tops, offline_places(files))

    progress.begin("Reading pictures", len(changed))
    batch: list[ScannedFile] = []
    arrived: set[int] = set()
    committed, all_known = time.monotonic(), True
    try:
        with closing((read or partial(_read_all, services))(changed)) as results:
            for result in results:
                if isinstance(result, Skipped):
                    report.skipped.append(result)
                else:
                    batch.append(result)
                    if all_known and isinstance(result.content, Fingerprint):
                        all_known = False
                        on_new()
                if time.monotonic() - committed > SECONDS_PER_COMMIT:
                    ready, batch, committed = batch, [], time.monotonic()
                    arrived |= _store(services, ready, departed, report)
                progress.advance()
    finally:
        arrived |= _store(services, batch, departed, report)
        services.catalog.files.forget(each.path for each in report.skipped)
        _forget_former_places(services, arrived)
        if changed or any(survey.gone for survey in surveys):
            update_scanned_signatures(services.catalog, reachable)
    for top in reachable:
        files.replace_skipped(top, [s for s in report.skipped if s.path.is_relative_to(top)])
    return report


def read_outside_library(
    services: IndexingServices, top: Path, progress: Progress
) -> tuple[dict[Path, int], list[Skipped]]:
    """Give the contents of a folder's pictures, without adding the folder to the library."""
    found = list(walk(top, [top], services.catalog.folder))
    skipped, contents = [each for each in found if isinstance(each, Skipped)], {}
    progress.begin("Reading pictures", len(found) - len(skipped))
    for each in _read_all(
        services, [(each[0], FileStat.of(each[1])) for each in found if not isinstance(each, Skipped)]
    ):
        if isinstance(each, Skipped):
            skipped.append(each)
        else:
            contents[each.path] = _content_id(services, each)
            services.pictures.outside[contents[each.path]] = each.path
        progress.advance()
    return dict(sorted(contents.items())), skipped


def _content_id(services: IndexingServices, reading: ScannedFile) -> int:
    if isinstance(reading.content, int):
        return reading.content
    return services.catalog.contents.add(reading.sha256, reading.content)


def _survey(
    services: IndexingServices, top: Path, again: Collection[Path], report: ScanReport, progress: Progress
) -> Survey:
    library = [folder.path for folder in services.catalog.files.folders()]
    layout = Layout()
    seen: list[str] = []
    with ThreadPoolExecutor(1) as meanwhile:
        stored = meanwhile.submit(services.catalog.files.stamped, top)
        for found in walk(top, library, services.catalog.folder, layout=layout):
            if isinstance(found, Skipped):
                report.skipped.append(found)
            else:
                seen.append(stamped_path(*found))
                if len(seen) % FILES_PER_TICK == 0:
                    progress.advance(FILES_PER_TICK)
    known = stored.result()
    if again:
        known -= {line for line in seen if Path(unstamped(line)[0]) in again}
    changed = [unstamped(line) for line in seen if line not in known]
    report.unchanged += len(seen) - len(changed)
    gone: set[str] = set()
    if len(known) > len(seen) - len(changed):
        gone = {unstamped(line)[0] for line in known.difference(seen)} - {path for path, _ in changed}
    return Survey(top, layout, changed, list(map(Path, gone)))


def _settle_places(
    services: IndexingServices, surveys: list[Survey], changed: list[tuple[str, FileStat]], progress: Progress
) -> dict[bytes, list[int]]:
    """Record drives, links and moved rules, and forget what is gone. Give the contents that left, by look."""
    files = services.catalog.files
    placed = [(survey, root) for survey in surveys if (root := files.folder_of(survey.top))]
    for survey, root in placed:
        record_drives(files, root, survey.layout.folders, survey.gone)
    walked = [folder for survey in surveys for folder in survey.layout.folders]
    RuleFollower(services.catalog, walked, changed).follow(progress)
    for survey, (folder_id, _) in placed:
        files.links.replace(folder_id, survey.top, survey.layout.links)
    forgotten = files.forget_missing(path for survey in surveys for path in survey.gone)
    return departed_by_look(services.catalog, forgotten)


def _read_all(
    services: IndexingServices, files: list[tuple[str, FileStat]]
) -> Generator[ScannedFile | Skipped, None, None]:
    try:
        yield from parallel_map(partial(_read, services), files, interrupt=services.decoders.interrupt)
    finally:
        services.decoders.rest()


def _read(services: IndexingServices, found: tuple[str, FileStat]) -> ScannedFile | Skipped:
    path, stamp = Path(found[0]), found[1]
    try:
        sha256, decoded = services.decoders.decode(path, is_known=services.catalog.contents.is_current)
    except Unreadable as error:
        return Skipped(path, str(error))
    if decoded is None:
        return ScannedFile(path, stamp, sha256, services.pictures.find(sha256).id)
    services.pictures.store_thumbnail(sha256, decoded[1])
    return ScannedFile(path, stamp, sha256, decoded[0])


def _store(
    services: IndexingServices, batch: list[ScannedFile], departed: dict[bytes, list[int]], report: ScanReport
) -> set[int]:
    """Enter files in the catalog. Give the contents that were known before and have turned up at a path."""
    catalog = services.catalog
    with catalog.database.writing():
        for reading in batch:
            new = _content_id(services, reading)
            if reading.features:
                catalog.contents.store_features([new], {name: row[None] for name, row in reading.features.items()})
            old = catalog.files.put(reading.path, new, reading.stamp)
            if old == new:
                report.unchanged += 1
                continue
            report.indexed += 1
            for former in _former_contents(services, reading, old, new, departed):
                supersede(catalog, former, new, reading.path)
    return {reading.content for reading in batch if isinstance(reading.content, int)}


def _former_contents(
    services: IndexingServices, reading: ScannedFile, old: int | None, new: int, departed: dict[bytes, list[int]]
) -> list[int]:
    """What a file was before its metadata changed: at the same path, or under a name that has just gone."""
    if old is not None and services.catalog.contents.look_alike(old, new):
        return [old]
    if isinstance(reading.content, Fingerprint):
        return [former for former in departed.pop(reading.content.look, []) if former != new]
    return []


def _forget_former_places(services: IndexingServices, contents: set[int]) -> None:
    """A file that moved here from a folder that was not rescanned must not pass for its own copy."""
    paths = [path for content_id in contents for path in services.catalog.files.paths_of(content_id)]
    services.catalog.files.forget(path for path in paths if not os.path.lexists(path))


def _offline_among(tops: list[Path], offline: list[Path]) -> list[Path]:
    """The scanned folders that are offline, and the offline drives inside the others."""
    whole = {top for top in tops if any(map(top.is_relative_to, offline))}
    return sorted(whole | {place for place in offline if any(map(place.is_relative_to, tops))})
