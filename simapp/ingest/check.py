"""Compare new files with the library, without adding them. People wipe a card on the answer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from simapp.catalog import Catalog
from simapp.catalog.label_set import LabelSet
from simapp.errors import ModelsUnavailable, Unreadable, UsageError
from simapp.fs.moves import has_content
from simapp.fs.typed_paths import resolve_typed_path
from simapp.fs.volumes import is_removable
from simapp.fs.walk import Layout, walk
from simapp.indexing import scores
from simapp.indexing.folders import Folders
from simapp.indexing.indexes import Indexes
from simapp.indexing.thresholds import Thresholds
from simapp.ingest.findings import CheckReport, Finding, Status
from simapp.ingest.offline_matches import OfflineMatches
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.media.decode import read_file
from simapp.models import SAME_BYTES, File, Level, PathLike, Proof, Relation, Skipped
from simapp.queries.loader import QueryLoader
from simapp.queries.query import Query
from simapp.removal_rules.blockers import LOSSES, removal_blockers
from simapp.removal_rules.facts import FactReader, FileFacts
from simapp.removal_rules.wording import reason
from simapp.search.ranking import Ranker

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


class Checker:
    """Says of pictures from outside whether the library holds them, with all their metadata and companions."""

    def __init__(
        self,
        catalog: Catalog,
        indexes: Indexes,
        queries: QueryLoader,
        ranker: Ranker,
        thresholds: Thresholds,
        offline: OfflineMatches,
    ) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._queries = queries
        self._ranker = ranker
        self._thresholds = thresholds
        self._offline = offline
        self._folders = Folders(catalog)

    def notes(self) -> list[str]:
        """What limits the findings at present."""
        notes = [f"{path} is offline, so edits of its pictures may pass as new." for path in self._folders.offline()]
        if self._indexes.ready(Level.INSTANCE) < self._indexes.ready(Level.PIXEL):
            notes.append("The instance level is not wholly scanned, so crops and other shots may pass as new.")
        return notes

    def check_paths(self, typed: Iterable[PathLike], progress: Progress) -> CheckReport:
        """Check files, and folders with their subfolders. None of them makes another `present`."""
        self._folders.notice_drives()
        sources = [resolve_typed_path(path) for path in typed]
        checked = CheckReport({}, [], self.notes())
        paths = self._pictures_in(sources, checked)
        reader = FactReader(self._catalog)

        def check(path: Path, query: Query) -> Finding:
            return self._check(_Incoming(query, reader.at(path, query.details), sources, reader))

        progress.begin("Checking pictures", len(paths))
        waiting = iter(paths)
        while batch := list(islice(waiting, BATCH)):
            read = dict(zip(batch, parallel_map(self._read, batch), strict=True))
            checked.skipped.extend(result for result in read.values() if isinstance(result, Skipped))
            queries = {path: result for path, result in read.items() if isinstance(result, Query)}
            self._encode_together([*queries.values()])
            with single_threaded_blas():
                findings = parallel_map(lambda item: check(*item), queries.items())
                checked.findings.update(zip(queries, findings, strict=True))
            progress.advance(len(batch))
        return checked

    def check_upload(
        self, query: Query, name: str = "", modified_ms: int | None = None, companions: Iterable[Path] = ()
    ) -> Finding:
        """Check a picture that came as bytes, with any companions that were saved for it.

        A browser tells only the file's date and its path below the folder that was picked. A library file with the same
        bytes, date and path may be the upload itself, so nothing in that folder can vouch for it.
        """
        self._folders.notice_drives()
        path, known = Path(name), self._queries.content_id(query) or 0
        suspects = [
            file
            for file in self._catalog.files.of_contents([known]).get(known, [])
            if file.path.parts[-len(path.parts) :] == path.parts and file.modified_ns // 10**6 == modified_ms
        ]
        picked_folders = [file.path.parents[len(path.parts) - 2] for file in suspects if len(path.parts) > 1]
        facts = FileFacts(path, query.details, companions=tuple(companions))
        finding = self._check(_Incoming(query, facts, picked_folders, FactReader(self._catalog)))
        if picked_folders and finding.status not in (Status.PRESENT, Status.BETTER, Status.UNKNOWN):
            return Finding(Status.UNKNOWN, suspects[0], SAME_BYTES, 1, MAY_BE_ITSELF)
        if finding.match in suspects and finding.status is Status.PRESENT:
            return replace(finding, evidence="the same bytes, name and date; mind that you did not pick this very file")
        return finding

    def _pictures_in(self, sources: list[Path], checked: CheckReport) -> list[Path]:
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
            for found in walk(source, [source], self._catalog.folder, other_suffixes.append, layout):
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

    def _check(self, incoming: _Incoming) -> Finding:
        known = self._queries.content_id(incoming.query) or 0
        label_set = LabelSet(self._catalog.verdicts.touching([known]))
        findings = []
        for finding in self._copies(incoming, known, label_set.cannot_link(Level.PIXEL).get(known, set())):
            if finding.status is Status.PRESENT:
                return finding
            findings.append(finding)
        if file := self._offline.find(incoming.query):
            alike = "the same bytes" if file.content.id == known else "a picture that looks the same"
            return Finding(Status.UNKNOWN, file, evidence=f"the library has {alike} on a drive that is away")
        if findings:
            return min(findings, key=_rank)
        return self._same_subject(incoming, label_set.cannot_link(Level.INSTANCE).get(known, set()))

    def _copies(self, incoming: _Incoming, known: int, rejected: set[int]) -> Iterator[Finding]:
        """A finding for each content that is a copy of the incoming picture, the identical one first."""
        if finding := self._against(incoming, known, SAME_BYTES, 1):
            yield finding
        proved = self._ranker.by_proofs([incoming.query])
        for content_id, score in sorted(proved, key=lambda hit: -self._catalog.contents.get(hit[0]).details.pixels):
            proof = self._queries.relate(incoming.query, content_id)
            if proof is None or content_id == known or content_id in rejected:
                continue
            if finding := self._against(incoming, content_id, proof.reversed(), score):
                yield finding

    def _against(self, incoming: _Incoming, content_id: int, proof: Proof, score: float) -> Finding | None:
        """The best finding that a file with this content gives."""
        findings = [self._judged(incoming, file, proof, score) for file in self._files_of(content_id, incoming)]
        for finding in sorted(findings, key=_rank):
            file = finding.match
            if file and not (finding.status is Status.PRESENT and incoming.would_erase(file)) and _is_on_disk(file):
                return finding
        return None

    def _judged(self, incoming: _Incoming, file: File, proof: Proof, score: float) -> Finding:
        kept = incoming.reader.at(file.path, self._queries.current_details(file.content))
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

    def _same_subject(self, incoming: _Incoming, rejected: set[int]) -> Finding:
        if not self._indexes.ready(Level.INSTANCE):
            return Finding(Status.NEW)
        head = self._indexes.head(Level.INSTANCE)
        vector = self._queries.vectors([incoming.query], head)[0]
        threshold = self._thresholds.scale(Level.INSTANCE, head).threshold
        hits = self._ranker.by_vector(vector, head, scores.TRADING)
        for content_id, score in self._ranker.with_geometry(hits, [incoming.query], vector, head):
            if score < threshold or content_id in rejected:
                continue
            for file in self._files_of(content_id, incoming):
                if not incoming.would_erase(file) and _is_on_disk(file):
                    return Finding(Status.SUBJECT, file, None, score, "it looks alike, and is no copy")
        return Finding(Status.NEW)

    def _files_of(self, content_id: int, incoming: _Incoming) -> list[File]:
        files = self._catalog.files.of_contents([content_id]).get(content_id, [])
        return [file for file in files if file.path != incoming.facts.path]

    def _read(self, path: Path) -> Query | Skipped:
        try:
            return self._queries.from_bytes(read_file(path))
        except Unreadable as error:
            return Skipped(path, str(error))

    def _encode_together(self, queries: list[Query]) -> None:
        if queries and self._indexes.ready(Level.INSTANCE):
            with suppress(ModelsUnavailable):  # a file that needs them will say so
                self._queries.vectors(queries, self._indexes.head(Level.INSTANCE))


def _rank(finding: Finding) -> tuple[int, float]:
    """The finding by which the library holds the most of a file comes first."""
    return list(Status).index(finding.status), -(finding.score or 0)


def _is_on_disk(file: File) -> bool:
    return has_content(file.path, file.content.sha256)
