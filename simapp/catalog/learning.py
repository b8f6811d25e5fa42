"""Stored model state: fine-tuned encoder versions, calibrations, the choice of semantic model, and two caches."""

import io
import json
from typing import Any

import numpy as np

from simapp.catalog.database import Database
from simapp.models import SemanticModel, now


class Learning:
    """The tables `encoder_versions` and `geometry`, and the settings that concern the models."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def active_version(self) -> int:
        """The number of the encoder version in use. 0 is the untuned encoder."""
        return self._db.setting("encoder_version") or 0

    def activate(self, number: int) -> None:
        """Make an encoder version the one in use."""
        self._db.set_setting("encoder_version", number)

    def semantic_model(self) -> SemanticModel:
        """The model that answers semantic searches now."""
        return SemanticModel(self._db.setting("semantic_model") or SemanticModel.CLIP)

    def wanted_model(self) -> SemanticModel:
        """The semantic model that the user chose. It differs from the one in use until a switch has finished."""
        return SemanticModel(self._db.setting("wanted_model") or self.semantic_model())

    def want_model(self, model: SemanticModel) -> None:
        """Record the user's choice of semantic model, which begins a switch."""
        self._db.set_setting("wanted_model", model)

    def use_model(self, model: SemanticModel) -> None:
        """Put a semantic model into use, which ends a switch."""
        self._db.set_setting("semantic_model", model)

    def word_vectors(self, key: str) -> np.ndarray | None:
        """The cached text embeddings under this key, if there are any."""
        stored = self._db.setting(f"words:{key}")
        return None if stored is None else np.load(io.BytesIO(stored)).astype(np.float32)

    def store_word_vectors(self, key: str, vectors: np.ndarray) -> None:
        """Cache text embeddings under a key, in half precision."""
        packed = io.BytesIO()
        np.save(packed, vectors.astype(np.float16))
        self._db.set_setting(f"words:{key}", packed.getvalue())

    def add_version(self, facts: dict[str, Any], arrays: dict[str, Any], backbone: bytes | None) -> int:
        """Store an encoder version's description, arrays and tuned backbone weights. Return its number."""
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        with self._db.writing():
            insert = "INSERT INTO encoder_versions (time, facts, arrays, backbone) VALUES (?, ?, ?, ?) RETURNING id"
            return self._db.value(insert, now(), json.dumps(facts), packed.getvalue(), backbone)

    def versions(self) -> list[dict[str, Any]]:
        """The description of each encoder version, with its `number` and `time`, the oldest first."""
        rows = self._db.rows("SELECT id, time, facts FROM encoder_versions ORDER BY id")
        return [json.loads(facts) | {"number": number, "time": time} for number, time, facts in rows]

    def arrays(self, number: int) -> dict[str, np.ndarray]:
        """The arrays that were stored with an encoder version, by name."""
        packed = self._db.value("SELECT arrays FROM encoder_versions WHERE id = ?", number)
        return dict(np.load(io.BytesIO(packed)))

    def backbone(self, number: int) -> bytes:
        """The tuned backbone weights of an encoder version, as a safetensors file's bytes."""
        return self._db.value("SELECT backbone FROM encoder_versions WHERE id = ?", number)

    def adaptation(self) -> dict[str, Any] | None:
        """The description of the untuned encoder's fit to the library, if it has one."""
        return json.loads(self._db.setting("adaptation") or "null")

    def adaptation_arrays(self) -> list[np.ndarray]:
        """The arrays that were stored with that description, in order."""
        return list(np.load(io.BytesIO(self._db.setting("adaptation:arrays"))).values())

    def store_adaptation(self, facts: dict[str, Any], arrays: list[np.ndarray]) -> None:
        """Replace the untuned encoder's fit to the library."""
        packed = io.BytesIO()
        np.savez(packed, *arrays)
        with self._db.writing():
            self._db.set_setting("adaptation", json.dumps(facts))
            self._db.set_setting("adaptation:arrays", packed.getvalue())

    def calibration(self, scorer: str) -> dict[str, Any] | None:
        """The calibration that is stored under a scorer's name, if there is one."""
        stored = self._db.setting(f"calibration:{scorer}")
        return json.loads(stored) if stored else None

    def set_calibration(self, scorer: str, calibration: dict[str, Any] | None) -> None:
        """Store a scorer's calibration, or clear it with None."""
        self._db.set_setting(f"calibration:{scorer}", json.dumps(calibration))

    def keypoint_evidence(self, a: int, b: int) -> float | None:
        """The cached evidence from local features that two contents show one subject, or None."""
        return self._db.value("SELECT points FROM geometry WHERE a = ? AND b = ?", a, b)

    def store_keypoint_evidence(self, rows: list[tuple[int, int, float]]) -> None:
        """Cache such evidence. Each row is two content ids and their evidence."""
        with self._db.writing():
            self._db.many("INSERT OR REPLACE INTO geometry VALUES (?, ?, ?)", rows)
