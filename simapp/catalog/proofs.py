"""Stored proofs, and which contents have had their candidates proved."""

import json
from collections.abc import Iterable

import numpy as np

from simapp.catalog.database import IDS, Database, id_list
from simapp.records import Edit, Pair, Proof, Relation


class Proofs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def keep_only_version(self, version: int) -> None:
        if self._db.setting("proof_version") != version:
            with self._db.writing():
                self._db.rows("DELETE FROM proofs")
                self._db.rows("DELETE FROM nominated")
                self._db.remember("proof_version", version)

    def get(self, a: int, b: int) -> Proof | None:
        columns = "relation, how, transform, source, a_covers_b, b_covers_a"
        for relation, how, transform, source, *covers in self._db.rows(
            f"SELECT {columns} FROM proofs WHERE a = ? AND b = ?", *sorted((a, b))
        ):
            edits, matrix = tuple(map(Edit, how.split())), tuple(json.loads(transform) or ()) or None
            proof = Proof(Relation(relation), edits, matrix, source, *map(bool, covers))
            return proof if a < b else proof.reversed()
        return None

    def store(self, a: int, b: int, proof: Proof) -> None:
        if a > b:
            a, b, proof = b, a, proof.reversed()
        values = proof.relation, " ".join(proof.how), json.dumps(proof.transform), proof.source
        with self._db.writing():
            insert = "INSERT OR REPLACE INTO proofs VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            self._db.rows(insert, a, b, *values, proof.a_covers_b, proof.b_covers_a)

    def copies(self, touching: Iterable[int] | None = None) -> list[tuple[int, int, Relation]]:
        select = "SELECT a, b, relation FROM proofs WHERE relation != 'none'"
        if touching is None:
            rows = self._db.rows(select)
        else:
            ids = id_list(touching)
            rows = self._db.rows(f"{select} AND a IN {IDS} UNION {select} AND b IN {IDS}", ids, ids)
        return [(a, b, Relation(relation)) for a, b, relation in rows]

    def linked(self) -> np.ndarray:
        """One end of every proved copy."""
        return self._db.numbers("SELECT a AS number FROM proofs WHERE relation != 'none'")

    def refuted(self, start: int, limit: int) -> list[Pair]:
        """Pairs that proved to be no copies, from this content on and round to it again."""
        select = "SELECT a, b FROM proofs WHERE relation = 'none' AND a"
        rows = self._db.rows(f"{select} >= ? LIMIT ?", start, limit)
        return rows + self._db.rows(f"{select} < ? LIMIT ?", start, limit - len(rows))

    def mark_nominated(self, method: str, ids: Iterable[int]) -> None:
        with self._db.writing():
            self._db.many("INSERT OR IGNORE INTO nominated VALUES (?, ?)", [(method, each) for each in ids])
