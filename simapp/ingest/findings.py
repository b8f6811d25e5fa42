"""What checking incoming files against the library finds, and its report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from simapp.fs.spreadsheet import to_csv
from simapp.models import File, PathLike, Proof, Relation, Skipped

COLUMNS = ["path", "status", "match", "relation", "how", "score", "evidence"]


class Status(StrEnum):
    """Only a file that is `present` can be erased with nothing lost."""

    PRESENT = "present"
    UNKNOWN = "unknown"  # its match is on a drive that is away, or may be the uploaded file itself
    BETTER = "better"  # the library has the picture, but not all that this file and its companions hold
    EDITED = "edited"
    SUBJECT = "subject"
    NEW = "new"


@dataclass(frozen=True)
class Finding:
    """The status of one incoming file, and the library file that it rests on."""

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


@dataclass
class CheckReport:
    """The findings for some files and folders."""

    findings: dict[Path, Finding]
    skipped: list[Skipped]
    notes: list[str]
    other_files: int = 0  # that are no pictures

    def rows(self) -> list[dict[str, object]]:
        return [finding.row(path) for path, finding in self.findings.items()]

    def as_csv(self) -> bytes:
        unread = [{"path": file.path, "status": "skipped", "evidence": file.reason} for file in self.skipped]
        return findings_as_csv([*self.rows(), *unread])


def findings_as_csv(rows: Iterable[Mapping[str, object]]) -> bytes:
    """The report, from rows such as `Finding.row` gives."""

    def cell(value: object) -> object:
        return " ".join(value) if isinstance(value, tuple | list) else "" if value is None else value

    return to_csv(COLUMNS, ([cell(row.get(name)) for name in COLUMNS] for row in rows))
