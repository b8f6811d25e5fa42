"""What training takes and gives."""

from dataclasses import dataclass

import numpy as np

from simapp.encoders.examples import Examples
from simapp.models import Loss


@dataclass(frozen=True)
class TrainingSet:
    """Examples with their features, and how to learn from them."""

    examples: Examples
    features: np.ndarray  # as `TRAINABLE.raw` gives them
    centre: np.ndarray
    loss: Loss


@dataclass(frozen=True)
class CurvePoint:
    """One point of the live curves."""

    step: int
    most_steps: int
    loss: float | None
    map: float


@dataclass(frozen=True)
class Validation:
    steps: int
    curve: list[CurvePoint]
    collapsed: bool
    # For each fold, every picture's vector from the model that did not see that fold's items.
    vectors: list[np.ndarray]
