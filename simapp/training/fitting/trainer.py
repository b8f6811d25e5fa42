"""Cross-validate, then fit on everything."""

from statistics import mean

import numpy as np
import torch

from simapp.encoders.backbones import CLIP
from simapp.encoders.examples import FOLDS
from simapp.encoders.head import Fitted
from simapp.encoders.torch_backend import TorchBackend
from simapp.jobs.remote import Report
from simapp.training.cross_validation import cross_validated
from simapp.training.fitting.learner import Depth, Learner
from simapp.training.messages import CurvePoint, TrainingSet, Validation

POINTS = 10
PATIENCE = 3
# Longer training keeps helping the items that it sees, so it goes on while the unseen ones lose less mAP than this.
TOLERANCE = 0.003


def has_collapsed(vectors: np.ndarray) -> bool:
    """Whether all pictures have come to look alike, or to differ along one line only."""
    sample = vectors[:: max(1, len(vectors) // 500)]
    if not np.isfinite(sample).all():
        return True
    centred = sample - sample.mean(axis=0)
    products = centred @ centred.T
    spread, dimensions = np.trace(products) / len(sample), np.trace(products) ** 2 / (np.square(products).sum() + 1e-12)
    return bool(spread < 0.01 or dimensions < 1.2)


def fastest_cpu_precision() -> torch.dtype:
    """Where the processor lacks it, bfloat16 is emulated and slower than float32."""
    has_bf16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if has_bf16 else torch.float32


class Trainer:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._models = TorchBackend(lambda _: None, cpu_precision=fastest_cpu_precision())
        self._tokens: list[torch.Tensor] = []

    @torch.no_grad()
    def add_pixels(self, pixels: np.ndarray) -> None:
        """For deep training, in the order of the examples. The frozen blocks run once, here."""
        self._tokens.append(self._models.tower(CLIP).trunk(self._models.prepared(CLIP, pixels))[0])

    def validate(self, training_set: TrainingSet, most_steps: int, deep: bool) -> Validation:
        """The folds train in step, and stop when their mean mAP on unseen items has fallen."""
        folds, depth = training_set.examples.folds(), self._depth(deep)
        learners = [Learner(training_set, folds != fold, depth) for fold in range(FOLDS)]
        stride = max(1, most_steps // POINTS)
        curve: list[CurvePoint] = []
        best, best_vectors, losses, collapsed = None, [], [], False
        for step in range(0, most_steps + 1, stride):
            if step:
                losses = [self._step(learner) for _ in range(stride) for learner in learners]
            vectors = [learner.vectors() for learner in learners]
            if collapsed := any(map(has_collapsed, vectors)):
                break
            score = cross_validated(training_set.examples, vectors)["map"]
            curve.append(CurvePoint(step, most_steps, mean(losses) if losses else None, score))
            self._report(curve[-1])
            if best is None or score >= max(point.map for point in curve) - TOLERANCE:
                best, best_vectors = curve[-1], vectors
            elif step - best.step >= PATIENCE * stride:
                break
        return Validation(best.step if best else 0, curve, collapsed, best_vectors)

    def fit(self, training_set: TrainingSet, steps: int, deep: bool) -> Fitted:
        learner = Learner(training_set, np.ones(len(training_set.features), bool), self._depth(deep))
        for _ in range(steps):
            self._step(learner)
        return learner.fitted()

    def _step(self, learner: Learner) -> float:
        self._report(None)  # lets the caller cancel
        return learner.step()

    def _depth(self, deep: bool) -> Depth | None:
        return Depth(self._models.tower(CLIP).top, torch.cat(self._tokens)) if deep else None
