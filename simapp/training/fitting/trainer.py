"""The training loops: cross-validation with early stopping, and the final fit on all examples."""

from statistics import mean

import numpy as np
import torch

from simapp.encoders.backbones import CLIP
from simapp.encoders.examples import FOLDS
from simapp.encoders.head import TrainedWeights
from simapp.encoders.torch_backend import TorchBackend
from simapp.jobs.remote import Report
from simapp.training.cross_validation import cosine_map
from simapp.training.fitting.learner import DeepInputs, Learner
from simapp.training.messages import CurvePoint, TrainingSet, Validation

CURVE_POINTS = 10
# Training stops after this many points of the curve that are worse than the best.
PATIENCE = 3
# Longer training keeps helping the items that it sees, so it goes on while the unseen ones lose less mAP than this.
MAP_TOLERANCE = 0.003

COLLAPSE_SAMPLE_SIZE = 500
MIN_VARIANCE = 0.01
MIN_EFFECTIVE_DIMENSIONS = 1.2
EPSILON = 1e-12


def has_collapsed(vectors: np.ndarray) -> bool:
    """Say whether all pictures have come to look alike, or to differ along one line only."""
    sample = vectors[:: max(1, len(vectors) // COLLAPSE_SAMPLE_SIZE)]
    if not np.isfinite(sample).all():
        return True
    centred = sample - sample.mean(axis=0)
    gram = centred @ centred.T
    variance = np.trace(gram) / len(sample)
    effective_dimensions = np.trace(gram) ** 2 / (np.square(gram).sum() + EPSILON)  # the participation ratio
    return bool(variance < MIN_VARIANCE or effective_dimensions < MIN_EFFECTIVE_DIMENSIONS)


def fastest_cpu_precision() -> torch.dtype:
    """Choose bfloat16 where the processor has it. Elsewhere it is emulated, and slower than float32."""
    has_bf16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if has_bf16 else torch.float32


class Trainer:
    """The object in the training process whose methods the app calls."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._models = TorchBackend(lambda _: None, cpu_precision=fastest_cpu_precision())
        self._tokens: list[torch.Tensor] = []

    @torch.no_grad()
    def add_pixels(self, pixels: np.ndarray) -> None:
        """Take the next pictures for deep training, in the order of the features. The frozen blocks run once, here."""
        self._tokens.append(self._models.tower(CLIP).trunk(self._models.prepared(CLIP, pixels))[0])

    def validate(self, training_set: TrainingSet, max_steps: int, deep: bool) -> Validation:
        """Find how long to train: the folds train in step, and stop when their mAP on unseen items has fallen."""
        folds = training_set.examples.folds()
        deep_inputs = self._deep_inputs() if deep else None
        learners = [Learner(training_set, folds != fold, deep_inputs) for fold in range(FOLDS)]
        stride = max(1, max_steps // CURVE_POINTS)
        curve: list[CurvePoint] = []
        best_step = 0
        best_vectors: list[np.ndarray] = []
        for step in range(0, max_steps + 1, stride):
            loss = None
            if step > 0:
                loss = mean(self._step(learner) for _ in range(stride) for learner in learners)
            vectors = [learner.vectors() for learner in learners]
            if any(map(has_collapsed, vectors)):
                return Validation(best_step, curve, collapsed=True, vectors=best_vectors)
            score = cosine_map(training_set.examples, vectors)
            curve.append(CurvePoint(step, max_steps, loss, score))
            self._report(curve[-1])
            if score >= max(point.map for point in curve) - MAP_TOLERANCE:
                best_step = step
                best_vectors = vectors
            elif step - best_step >= PATIENCE * stride:
                break
        return Validation(best_step, curve, collapsed=False, vectors=best_vectors)

    def fit(self, training_set: TrainingSet, steps: int, deep: bool) -> TrainedWeights:
        """Train one model on all the examples."""
        all_examples = np.ones(len(training_set.examples.items), bool)
        learner = Learner(training_set, all_examples, self._deep_inputs() if deep else None)
        for _ in range(steps):
            self._step(learner)
        return learner.trained_weights()

    def _step(self, learner: Learner) -> float:
        self._report(None)  # lets the caller cancel
        return learner.step()

    def _deep_inputs(self) -> DeepInputs:
        return DeepInputs(self._models.tower(CLIP).top, torch.cat(self._tokens))
