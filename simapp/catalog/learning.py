"""What has been learnt from verdicts: encoder versions and calibrations."""

import io
import json
from typing import Any

import numpy as np

from simapp.catalog.database import Database
from simapp.models import SemanticModel, now


class Learning:
    def __init__(self, database: Database) -> None:
        self._db = database

    def active_version(self) -> int:
        """0 is the untuned encoder."""
        return self._db.setting("encoder_version") or 0

    def activate(self, number: int) -> None:
        self._db.remember("encoder_version", number)

    def semantic_model(self) -> SemanticModel:
        return SemanticModel(self._db.setting("semantic_model") or SemanticModel.CLIP)

    def wanted_model(self) -> SemanticModel:
        """It differs from the one in use until a switch has finished."""
        return SemanticModel(self._db.setting("wanted_model") or self.semantic_model())

    def want_model(self, model: SemanticModel) -> None:
        self._db.remember("wanted_model", model)

    def use_model(self, model: SemanticModel) -> None:
        self._db.remember("semantic_model", model)

    def word_vectors(self, key: str) -> np.ndarray | None:
        stored = self._db.setting(f"words:{key}")
        return None if stored is None else np.load(io.BytesIO(stored)).astype(np.float32)

    def store_word_vectors(self, key: str, vectors: np.ndarray) -> None:
        np.save(packed := io.BytesIO(), vectors.astype(np.float16))
        self._db.remember(f"words:{key}", packed.getvalue())

    def add_version(self, facts: dict[str, Any], arrays: dict[str, Any], backbone: bytes | None) -> int:
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        with self._db.writing():
            insert = "INSERT INTO encoder_versions (time, facts, arrays, backbone) VALUES (?, ?, ?, ?) RETURNING id"
            return self._db.value(insert, now(), json.dumps(facts), packed.getvalue(), backbone)

    def versions(self) -> list[dict[str, Any]]:
        rows = self._db.rows("SELECT id, time, facts FROM encoder_versions ORDER BY id")
        return [json.loads(facts) | {"number": number, "time": time} for number, time, facts in rows]

    def arrays(self, number: int) -> dict[str, np.ndarray]:
        return dict(np.load(io.BytesIO(self._db.value("SELECT arrays FROM encoder_versions WHERE id = ?", number))))

    def backbone(self, number: int) -> bytes:
        return self._db.value("SELECT backbone FROM encoder_versions WHERE id = ?", number)

    def calibration(self, scorer: str) -> dict[str, Any] | None:
        return json.loads(self._db.setting(f"calibration:{scorer}") or "null")

    def set_calibration(self, scorer: str, calibration: dict[str, Any] | None) -> None:
        self._db.remember(f"calibration:{scorer}", json.dumps(calibration))

    def agreeing_points(self, a: int, b: int) -> int | None:
        return self._db.value("SELECT points FROM geometry WHERE a = ? AND b = ?", a, b)

    def store_agreeing_points(self, rows: list[tuple[int, int, int]]) -> None:
        with self._db.writing():
            self._db.many("INSERT OR REPLACE INTO geometry VALUES (?, ?, ?)", rows)
