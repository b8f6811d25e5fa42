"""Compare new files with the library, without adding them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import ModelsUnavailable, Unreadable, WrongCall
from simapp.imaging.decode import read_file
from simapp.library import scores
from simapp.library.indexes import Indexes
from simapp.library.judgements import Judgements
from simapp.library.moves import holds
from simapp.library.parallel import in_parallel, one_thread_each
from simapp.library.progress import Progress
from simapp.library.queries import Queries
from simapp.library.query import Query
from simapp.library.searching.ranking import Ranker
from simapp.library.spreadsheet import to_csv
from simapp.library.tuning.thresholds import Thresholds
from simapp.library.typed_paths import as_typed
from simapp.library.walk import walk
from simapp.records import SAME_BYTES, File, Level, PathLike, Proof, Relation, Skipped

BATCH = 8
COLUMNS = ["path", "status", "match", "relation", "how", "score", "evidence"]


class Status(StrEnum):
    PRESENT = "present"
    EDITED = "edited"
    SUBJECT = "subject"
    NEW = "new"


@dataclass(frozen=True)
class Finding:
    status: Status
    match: File | None = None
    proof: Proof | None = None  # from the library's picture to the new one
    score: float | None = None
    evidence: str = ""

    def row(self, path: PathLike) -> dict[str, object]:
        relation, how = (self.proof.relation, self.proof.how) if self.proof else (Relation.NONE, ())
        score = self.score and round(self.score, 4)
        values = path, self.status, self.match and self.match.path, relation, how, score, self.evidence
        return dict(zip(COLUMNS, values, strict=True))


@dataclass(frozen=True)
class Checked:
    findings: dict[Path, Finding]
    skipped: list[Skipped]
    notes: list[str]

    def rows(self) -> list[dict[str, object]]:
        return [finding.row(path) for path, finding in self.findings.items()]

    def as_csv(self) -> bytes:
        unread = [{"path": each.path, "status": "skipped", "evidence": each.reason} for each in self.skipped]
        return findings_as_csv([*self.rows(), *unread])


def findings_as_csv(rows: Iterable[Mapping[str, object]]) -> bytes:
    def cell(value: object) -> object:
        return " ".join(value) if isinstance(value, tuple | list) else "" if value is None else value

    return to_csv(COLUMNS, ([cell(row.get(name)) for name in COLUMNS] for row in rows))


class Checker:
    def __init__(
        self, catalog: Catalog, indexes: Indexes, queries: Queries, ranker: Ranker, thresholds: Thresholds
    ) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._queries = queries
        self._ranker = ranker
        self._thresholds = thresholds

    def notes(self) -> list[str]:
        if self._indexes.ready(Level.INSTANCE) < self._indexes.ready(Level.PIXEL):
            return ["The instance level is not wholly scanned, so crops and other shots may pass as new."]
        return []

    def check_paths(self, typed: Iterable[PathLike], progress: Progress) -> Checked:
        """Files, and folders with their subfolders."""
        checked, paths = Checked({}, [], self.notes()), []
        others: list[str] = []
        for top in map(as_typed, typed):
            if not top.exists():
                raise WrongCall(f"There is no folder {top}.")
            for found in walk(top, [top], self._catalog.folder, others.append) if top.is_dir() else [(str(top), None)]:
                if isinstance(found, Skipped):
                    checked.skipped.append(found)
                else:
                    paths.append(Path(found[0]))
        if others:  # before anyone wipes a card that also holds videos
            kinds = ", ".join(suffix for suffix, _ in Counter(others).most_common(5) if suffix.startswith("."))
            checked.notes.append(f"Files that are no pictures were not checked: {len(others):,} ({kinds or 'other'}).")
        progress.begin("Checking pictures", len(paths))
        waiting = iter(sorted(set(paths)))
        while batch := list(islice(waiting, BATCH)):
            read = dict(zip(batch, in_parallel(self._read, batch), strict=True))
            checked.skipped.extend(each for each in read.values() if isinstance(each, Skipped))
            queries = {path: each for path, each in read.items() if isinstance(each, Query)}
            self._encode_together([*queries.values()])
            with one_thread_each():
                findings = in_parallel(lambda item: self.check(item[1], item[0]), queries.items())
                checked.findings.update(zip(queries, findings, strict=True))
            progress.advance(len(batch))
        return checked

    def check(self, query: Query, own: Path | None = None) -> Finding:
        """The file at `own` is never its own match."""
        known = self._queries.content_id(query) or 0
        if file := self._on_disk(known, own):
            return Finding(Status.PRESENT, file, SAME_BYTES, 1, "the same bytes")
        judgements = Judgements(self._catalog.verdicts.touching([known]))
        copies = [
            _as_copy(file, proof.reversed(), score)
            for each, score in self._ranker.by_proofs([query])
            if each not in judgements.kept_apart(Level.PIXEL).get(known, ())
            and (proof := self._queries.relate(query, each))
            and (file := self._on_disk(each, own))
        ]
        if copies:
            return max(
                copies, key=lambda it: (it.status is Status.PRESENT, it.score, it.match and it.match.details.pixels)
            )
        return self._same_subject(query, own, judgements.kept_apart(Level.INSTANCE).get(known, set()))

    def _same_subject(self, query: Query, own: Path | None, rejected: set[int]) -> Finding:
        head = self._indexes.head(Level.INSTANCE)
        if self._indexes.ready(Level.INSTANCE):
            vector, least = (
                self._queries.vectors([query], head)[0],
                self._thresholds.scale(Level.INSTANCE, head).threshold,
            )
            hits = self._ranker.with_geometry(
                self._ranker.by_vector(vector, head, scores.TRADING), [query], vector, head
            )
            for each, score in hits:
                if score >= least and each not in rejected and (file := self._on_disk(each, own)):
                    return Finding(Status.SUBJECT, file, None, score, "it looks alike, and is no copy")
        return Finding(Status.NEW)

    def _on_disk(self, content_id: int, own: Path | None) -> File | None:
        """People wipe a card on this answer, so the library's file must really be there, unchanged."""
        files = self._catalog.files.of_contents([content_id]).get(content_id, [])
        return next((file for file in files if file.path != own and holds(file.path, file.content.sha256)), None)

    def _read(self, path: Path) -> Query | Skipped:
        try:
            return self._queries.from_bytes(read_file(path))
        except Unreadable as error:
            return Skipped(path, str(error))

    def _encode_together(self, queries: list[Query]) -> None:
        if queries and self._indexes.ready(Level.INSTANCE):
            with suppress(ModelsUnavailable):  # a file that needs them will say so
                self._queries.vectors(queries, self._indexes.head(Level.INSTANCE))


def _as_copy(file: File, proof: Proof, score: float) -> Finding:
    if proof.relation is Relation.EDITED:
        whose = "the library's picture is this one, " if proof.source == "b" else ""
        return Finding(Status.EDITED, file, proof, score, whose + ", ".join(proof.how))
    if proof.a_covers_b:
        return Finding(Status.PRESENT, file, proof, score, "the same picture, saved again")
    return Finding(Status.EDITED, file, proof, score, "the library has only a smaller or poorer copy of it")
