"""Compare new files with the library, without adding them. People wipe a card on the answer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from simapp.errors import ModelsUnavailable, Unreadable, UsageError
from simapp.fs.moves import has_content
from simapp.fs.typed_paths import resolve_typed_path
from simapp.fs.volumes import is_removable
from simapp.fs.walk import Layout, walk
from simapp.indexing import scores
from simapp.indexing.folders import offline_folders, refresh_drives
from simapp.indexing.thresholds import score_scale
from simapp.ingest.findings import CheckReport, Finding, Status
from simapp.ingest.offline_matches import find_offline_match
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.media.decode import read_file
from simapp.models import SAME_BYTES, File, Level, PathLike, Proof, Relation, Skipped
from simapp.queries.query import Query
from simapp.removal_rules.blockers import LOSSES, removal_blockers
from simapp.removal_rules.facts import FactReader, FileFacts
from simapp.removal_rules.wording import reason
from simapp.search.ranking import geometric_rerank, rank_by_proofs, rank_by_vector
from simapp.services import Services

BATCH = 8
MAY_BE_ITSELF = "the library's only match may be this very file; `simapp check` can tell"
# Where nothing shows which picture is the edit, one with this many times the pixels holds more.
CLEARLY_LARGER = 1.1


@dataclass(frozen=True)
class _Incoming:
    """One picture that is being checked."""

    query: Query
    facts: FileFacts
    sources: list[Path]  # all that is being checked, and may be erased together with it
    reader: FactReader

    def would_erase(self, file: File) -> bool:
        """Whether a library file may be erased along with this picture, so that it cannot vouch for it."""
        # An upload does not say where it came from, and its card may have been added as a library folder.
        is_on_a_card = "DCIM" in file.path.parts and is_removable(file.path)
        return is_on_a_card or any(map(file.path.is_relative_to, self.sources))


def check_notes(services: Services) -> list[str]:
    """What limits the findings at present."""
    notes = [
        f"{path} is offline, so edits of its pictures may pass as new." for path in offline_folders(services.catalog)
    ]
    if services.indexes.ready(Level.INSTANCE) < services.indexes.ready(Level.PIXEL):
        notes.append("The instance level is not wholly scanned, so crops and other shots may pass as new.")
    return notes


def check_paths(services: Services, typed: Iterable[PathLike], progress: Progress) -> CheckReport:
    """Check files, and folders with their subfolders. None of them makes another `present`."""
    refresh_drives(services.catalog)
    sources = [resolve_typed_path(path) for path in typed]
    checked = CheckReport({}, [], check_notes(services))
    paths = _pictures_in(services, sources, checked)
    reader = FactReader(services.catalog)

    def check(path: Path, query: Query) -> Finding:
        return _check(services, _Incoming(query, reader.at(path, query.details), sources, reader))

    progress.begin("Checking pictures", len(paths))
    waiting = iter(paths)
    while batch := list(islice(waiting, BATCH)):
        read = dict(zip(batch, parallel_map(partial(_read, services), batch), strict=True))
        checked.skipped.extend(result for result in read.values() if isinstance(result, Skipped))
        queries = {path: result for path, result in read.items() if isinstance(result, Query)}
        _encode_together(services, [*queries.values()])
        with single_threaded_blas():
            findings = parallel_map(lambda item: check(*item), queries.items())
            checked.findings.update(zip(queries, findings, strict=True))
        progress.advance(len(batch))
    return checked


def check_upload(
    services: Services, query: Query, name: str = "", modified_ms: int | None = None, companions: Iterable[Path] = ()
) -> Finding:
    """Check a picture that came as bytes, with any companions that were saved for it.

    A browser tells only the file's date and its path below the folder that was picked. A library file with the same
    bytes, date and path may be the upload itself, so nothing in that folder can vouch for it.
    """
    refresh_drives(services.catalog)
    path, known = Path(name), services.queries.content_id(query) or 0
    suspects = [
        file
        for file in services.catalog.files.of_contents([known]).get(known, [])
        if file.path.parts[-len(path.parts) :] == path.parts and file.modified_ns // 10**6 == modified_ms
    ]
    picked_folders = [file.path.parents[len(path.parts) - 2] for file in suspects if len(path.parts) > 1]
    facts = FileFacts(path, query.details, companions=tuple(companions))
    finding = _check(services, _Incoming(query, facts, picked_folders, FactReader(services.catalog)))
    if picked_folders and finding.status not in (Status.PRESENT, Status.BETTER, Status.UNKNOWN):
        return Finding(Status.UNKNOWN, suspects[0], SAME_BYTES, 1, MAY_BE_ITSELF)
    if finding.match in suspects and finding.status is Status.PRESENT:
        return replace(finding, evidence="the same bytes, name and date; mind that you did not pick this very file")
    return finding


def _pictures_in(services: Services, sources: list[Path], checked: CheckReport) -> list[Path]:
    """What cannot be checked is noted in `checked`."""
    paths: set[Path] = set()
    other_suffixes: list[str] = []
    for source in sources:
        if not source.exists():
            raise UsageError(f"There is no folder {source}.")
        if not source.is_dir():
            paths.add(source)
            continue
        layout = Layout()
        for found in walk(source, [source], services.catalog.folder, other_suffixes.append, layout):
            if isinstance(found, Skipped):
                checked.skipped.append(found)
            else:
                paths.add(Path(found[0]))
        checked.skipped.extend(Skipped(Path(path), "it is hidden; name it to check it") for path in layout.hidden)
    checked.other_files = len(other_suffixes)
    if other_suffixes:
        commonest = [suffix for suffix, _ in Counter(other_suffixes).most_common(5) if suffix.startswith(".")]
        checked.notes.append(
            f"Files that are no pictures were not checked, unless they belong to one: {len(other_suffixes):,} "
            f"({', '.join(commonest) or 'other'})."
        )
    return sorted(paths)


def _check(services: Services, incoming: _Incoming) -> Finding:
    known = services.queries.content_id(incoming.query) or 0
    label_set = services.catalog.label_set()
    findings = []
    for finding in _copies(services, incoming, known, label_set.cannot_link(Level.PIXEL).get(known, set())):
        if finding.status is Status.PRESENT:
            return finding
        findings.append(finding)
    if file := find_offline_match(services, incoming.query):
        alike = "the same bytes" if file.content.id == known else "a picture that looks the same"
        return Finding(Status.UNKNOWN, file, evidence=f"the library has {alike} on a drive that is away")
    if findings:
        return min(findings, key=_rank)
    return _same_subject(services, incoming, label_set.cannot_link(Level.INSTANCE).get(known, set()))


def _copies(services: Services, incoming: _Incoming, known: int, rejected: set[int]) -> Iterator[Finding]:
    """A finding for each content that is a copy of the incoming picture, the identical one first."""
    if finding := _against(services, incoming, known, SAME_BYTES, 1):
        yield finding
    proved = rank_by_proofs(services, [incoming.query])
    for content_id, score in sorted(proved, key=lambda hit: -services.catalog.contents.get(hit[0]).details.pixels):
        proof = services.queries.relate(incoming.query, content_id)
        if proof is None or content_id == known or content_id in rejected:
            continue
        if finding := _against(services, incoming, content_id, proof.reversed(), score):
            yield finding


def _against(services: Services, incoming: _Incoming, content_id: int, proof: Proof, score: float) -> Finding | None:
    """The best finding that a file with this content gives."""
    findings = [_judged(services, incoming, file, proof, score) for file in _files_of(services, content_id, incoming)]
    for finding in sorted(findings, key=_rank):
        file = finding.match
        if file and not (finding.status is Status.PRESENT and incoming.would_erase(file)) and _is_on_disk(file):
            return finding
    return None


def _judged(services: Services, incoming: _Incoming, file: File, proof: Proof, score: float) -> Finding:
    kept = incoming.reader.at(file.path, services.queries.current_details(file.content))
    losses = [blocker for blocker in removal_blockers(incoming.facts, kept, proof) if blocker.kind in LOSSES]
    if not losses:
        evidence = "the same bytes" if proof.relation is Relation.IDENTICAL else "the same picture, saved again"
        return Finding(Status.PRESENT, file, proof, score, evidence)
    if proof.relation.is_same_picture or proof.source == "b":
        return Finding(Status.BETTER, file, proof, score, reason(losses, kept="the library's file"))
    edits = ", ".join(proof.how)
    if proof.source is None and incoming.query.details.pixels > CLEARLY_LARGER * file.details.pixels:
        return Finding(Status.BETTER, file, proof, score, f"the library's file is smaller, and {edits}")
    return Finding(Status.EDITED, file, proof, score, edits)


def _same_subject(services: Services, incoming: _Incoming, rejected: set[int]) -> Finding:
    if not services.indexes.ready(Level.INSTANCE):
        return Finding(Status.NEW)
    head = services.indexes.head(Level.INSTANCE)
    vector = services.queries.vectors([incoming.query], head)[0]
    threshold = score_scale(services, Level.INSTANCE, head).threshold
    hits = rank_by_vector(services, vector, head, scores.TRADING)
    for content_id, score in geometric_rerank(services, hits, [incoming.query], vector, head):
        if score < threshold or content_id in rejected:
            continue
        for file in _files_of(services, content_id, incoming):
            if not incoming.would_erase(file) and _is_on_disk(file):
                return Finding(Status.SUBJECT, file, None, score, "it looks alike, and is no copy")
    return Finding(Status.NEW)


def _files_of(services: Services, content_id: int, incoming: _Incoming) -> list[File]:
    files = services.catalog.files.of_contents([content_id]).get(content_id, [])
    return [file for file in files if file.path != incoming.facts.path]


def _read(services: Services, path: Path) -> Query | Skipped:
    try:
        return services.queries.from_bytes(read_file(path))
    except Unreadable as error:
        return Skipped(path, str(error))


def _encode_together(services: Services, queries: list[Query]) -> None:
    if queries and services.indexes.ready(Level.INSTANCE):
        with suppress(ModelsUnavailable):  # a file that needs them will say so
            services.queries.vectors(queries, services.indexes.head(Level.INSTANCE))


def _rank(finding: Finding) -> tuple[int, float]:
    """The finding by which the library holds the most of a file comes first."""
    return list(Status).index(finding.status), -(finding.score or 0)


def _is_on_disk(file: File) -> bool:
    return has_content(file.path, file.content.sha256)
