"""The values that pass between the app and the training process."""

from dataclasses import dataclass

import numpy as np

from simapp.encoders.examples import Examples
from simapp.models import Loss


@dataclass(frozen=True)
class TrainingSet:
    """Examples with their features, and how to learn from them."""

    examples: Examples
    # As `TRAINABLE.raw` gives them, a row for each example. Any further rows get vectors too, but teach nothing.
    features: np.ndarray
    centre: np.ndarray
    loss: Loss


@dataclass(frozen=True)
class CurvePoint:
    """One point of the learning curves. Its mAP is by cosine alone, without re-ranking."""

    step: int
    most_steps: int
    loss: float | None
    map: float


@dataclass(frozen=True)
class Validation:
    """The outcome of cross-validation: how many steps to train for, and the vectors after that many."""

    steps: int
    curve: list[CurvePoint]
    collapsed: bool
    # For each fold, a vector for every row of the features, from the model that did not see that fold's items.
    vectors: list[np.ndarray]
