"""Stored proofs of how two contents relate, and which contents have had their candidate copies verified."""

import json
from collections.abc import Iterable

import numpy as np

from simapp.catalog.database import IDS, Database, id_list
from simapp.models import PROOF_VERSION, Edit, Pair, Proof, Relation

# The proofs that are edges of the copy groups.
GROUP_EDGES = f"proofs WHERE relation != 'none' AND forms_groups AND version = {PROOF_VERSION}"


class Proofs:
    """The proofs of the current version. Those of another count as missing, and are replaced one by one."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, a: int, b: int, forming_groups: bool = False) -> Proof | None:
        """The stored proof of how b relates to a. With `forming_groups`, one that is only cached does not count."""
        rows = self._db.rows(
            """SELECT relation, how, transform, source, a_covers_b, b_covers_a FROM proofs
               WHERE a = ? AND b = ? AND version = ? AND forms_groups >= ?""",
            *sorted((a, b)),
            PROOF_VERSION,
            forming_groups,
        )
        if not rows:
            return None
        relation, how, transform, source, a_covers_b, b_covers_a = rows[0]
        edits = tuple(Edit(name) for name in how.split())
        coefficients = json.loads(transform)
        matrix = tuple(coefficients) if coefficients else None
        proof = Proof(Relation(relation), edits, matrix, source, bool(a_covers_b), bool(b_covers_a))
        return proof if a < b else proof.reversed()

    def store(self, a: int, b: int, proof: Proof, forms_groups: bool = True) -> None:
        """Store how b relates to a. Without `forms_groups` it is only cached, and joins no two groups."""
        if a > b:
            a, b = b, a
            proof = proof.reversed()
        values = proof.relation, " ".join(proof.how), json.dumps(proof.transform), proof.source
        with self._db.writing():
            if forms_groups or not self.get(a, b):
                insert = "INSERT OR REPLACE INTO proofs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                self._db.rows(insert, a, b, *values, proof.a_covers_b, proof.b_covers_a, PROOF_VERSION, forms_groups)

    def copies(self, touching: Iterable[int]) -> list[tuple[int, int, Relation]]:
        """The edges of the copy groups that have an end among these contents."""
        select = f"SELECT a, b, relation FROM {GROUP_EDGES}"
        ids = id_list(touching)
        rows = self._db.rows(f"{select} AND a IN {IDS} UNION {select} AND b IN {IDS}", ids, ids)
        return [(a, b, Relation(relation)) for a, b, relation in rows]

    def linked(self) -> np.ndarray:
        """The lower content id of every edge, which is enough to reach every copy group."""
        return self._db.numbers(f"SELECT a AS number FROM {GROUP_EDGES}")

    def refuted(self, start: int, limit: int) -> list[Pair]:
        """Some pairs that proved not to be copies, beginning at the content id `start` and wrapping round."""
        select = f"SELECT a, b FROM proofs WHERE relation = 'none' AND version = {PROOF_VERSION}"
        rows = self._db.rows(f"{select} AND a >= ? LIMIT ?", start, limit)
        return rows + self._db.rows(f"{select} AND a < ? LIMIT ?", start, limit - len(rows))

    def nomination_key(self, method: str) -> str:
        """The name under which a method's progress is stored. A new version of the proof starts afresh."""
        return f"{method}:{PROOF_VERSION}"

    def mark_nominated(self, method: str, ids: Iterable[int]) -> None:
        """Note that the candidates which this method proposes for these contents are proved."""
        key = self.nomination_key(method)
        with self._db.writing():
            self._db.many("INSERT OR IGNORE INTO nominated VALUES (?, ?)", [(key, content_id) for content_id in ids])
