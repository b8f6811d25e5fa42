"""One model in training: the head, and for deep training the last blocks of CLIP."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from safetensors.torch import save
from torch.nn.functional import dropout, normalize

from simapp.encoders.backbones import CLIP_EMBEDDING
from simapp.encoders.head import TRAINABLE, HeadParameters, TrainedWeights
from simapp.training.fitting.batches import BatchSampler
from simapp.training.fitting.losses import BatchLoss
from simapp.training.fitting.whitening import within_item_whitening
from simapp.training.messages import TrainingSet

CORRECTION_RANK = 64
# The freer a part is to learn the items by heart, the more slowly it learns.
LEARNING_RATES = {"scale": 5e-3, "gains": 2e-3, "loss": 3e-4, "correction": 3e-5, "backbone": 1e-5}
DROPOUT = 0.2
DEEP_CHUNK = 64


@dataclass(frozen=True)
class DeepInputs:
    """What deep training needs: CLIP's last blocks, and every picture's tokens as they enter them."""

    top: torch.nn.Module
    tokens: torch.Tensor


class Learner:
    """A head with its optimiser: within-class whitening, a scale for each feature, and a low-rank correction."""

    def __init__(self, training_set: TrainingSet, is_seen: np.ndarray, deep: DeepInputs | None = None) -> None:
        """Learn from the examples in the mask `is_seen`, and give vectors for all rows of the features."""
        torch.manual_seed(0)
        self._centre = training_set.centre
        self._seen_rows = np.flatnonzero(is_seen)
        self._deep = deep
        self._device = deep.tokens.device if deep else torch.device("cpu")
        examples = training_set.examples.where(is_seen)
        features = torch.from_numpy(TRAINABLE.joined(training_set.features - training_set.centre))
        directions, gains = within_item_whitening(features[self._seen_rows], torch.from_numpy(examples.items))
        self._features = features.to(self._device)
        self._directions = directions.to(self._device)

        width = features.shape[1]
        self._log_gains = gains.to(self._device).log().requires_grad_()
        self._log_scale = torch.zeros(width, device=self._device, requires_grad=True)
        self._down = (torch.randn(width, CORRECTION_RANK) / CORRECTION_RANK**0.5).to(self._device).requires_grad_()
        self._up = torch.zeros(CORRECTION_RANK, width, device=self._device, requires_grad=True)

        initial_vectors = _as_array(normalize(self._whiten(self._features[self._seen_rows])))
        self._sampler = BatchSampler(examples, initial_vectors)
        self._loss = BatchLoss(training_set.loss, torch.from_numpy(self._sampler.item_means)).to(self._device)
        parameters = {
            "scale": [self._log_scale],
            "gains": [self._log_gains],
            "correction": [self._down, self._up],
            "loss": list(self._loss.parameters()),
        }
        if deep:
            self._top = deepcopy(deep.top).float().requires_grad_()
            parameters["backbone"] = list(self._top.parameters())
        groups = [{"params": tensors, "lr": LEARNING_RATES[name]} for name, tensors in parameters.items()]
        self._optimiser = torch.optim.Adam(groups)

    def step(self) -> float:
        """Train on one batch, and give its loss."""
        rows, items, is_negative = self._sampler.draw()
        vectors = self._embed(self._seen_rows[rows], training=True)
        loss = self._loss(vectors, self._as_tensor(items), self._as_tensor(is_negative))
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        return loss.item()

    @torch.no_grad()
    def vectors(self) -> np.ndarray:
        """Give the model's present vector for every row of the features, seen or not."""
        rows = np.arange(len(self._features))
        chunks = np.array_split(rows, len(rows) // DEEP_CHUNK + 1) if self._deep else [rows]
        return _as_array(torch.cat([self._embed(chunk, training=False) for chunk in chunks]))

    @torch.no_grad()
    def trained_weights(self) -> TrainedWeights:
        """Export the model, with the whitening and the learnt correction multiplied out into one low-rank map."""
        scale = self._log_scale.exp()
        whitened_down = self._whiten(torch.eye(len(scale), device=self._device)) @ self._down
        down = torch.cat([self._directions.T * self._log_gains.expm1(), whitened_down], dim=1)
        up = torch.cat([self._directions * scale, self._up])
        tuning = HeadParameters(self._centre, _as_array(scale), _as_array(down), _as_array(up))
        if self._deep is None:
            return TrainedWeights(tuning, None)
        weights = {name: tensor.cpu().contiguous() for name, tensor in self._top.state_dict().items()}
        return TrainedWeights(tuning, save(weights))

    def _whiten(self, features: torch.Tensor) -> torch.Tensor:
        shrinkage = (features @ self._directions.T * self._log_gains.expm1()) @ self._directions
        return (features + shrinkage) * self._log_scale.exp()

    def _embed(self, rows: np.ndarray, training: bool) -> torch.Tensor:
        features = self._features[rows]
        if self._deep:
            features = self._with_tuned_embedding(features, self._deep.tokens[rows])
        whitened = dropout(self._whiten(features), DROPOUT, training)
        return normalize(whitened + whitened @ self._down @ self._up)

    def _with_tuned_embedding(self, features: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
        """Replace CLIP's stored embedding, which the features begin with, by that of the blocks in training."""
        width = CLIP_EMBEDDING.stop
        # Half precision without a loss scaler is safe only as bfloat16.
        with torch.autocast(self._device.type, torch.bfloat16, enabled=tokens.dtype == torch.bfloat16):
            embedding = self._top(tokens.float()).float()
        centred = normalize(embedding - self._as_tensor(self._centre[:width]))
        return torch.cat([centred * TRAINABLE.weights[CLIP_EMBEDDING] ** 0.5, features[:, width:]], dim=1)

    def _as_tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)


def _as_array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()
