"""One model in training: the head, and for deep training the last blocks of CLIP."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from safetensors.torch import save
from torch.nn.functional import dropout, normalize

from simapp.encoders.backbones import CLIP_EMBEDDING
from simapp.encoders.head import TRAINABLE, Fitted, Tuning
from simapp.training.fitting.batches import Batches
from simapp.training.fitting.losses import BatchLoss
from simapp.training.fitting.whitening import within_item_whitening
from simapp.training.messages import TrainingSet

RANK = 64
# The freer a part is to learn the items by heart, the more slowly it learns.
RATES = {"scale": 5e-3, "gains": 2e-3, "loss": 3e-4, "mixing": 3e-5, "backbone": 1e-5}
DROPOUT = 0.2
CHUNK = 64


@dataclass(frozen=True)
class Depth:
    """CLIP's last blocks, and every example's tokens as they enter them."""

    top: torch.nn.Module
    tokens: torch.Tensor


class Learner:
    def __init__(self, training_set: TrainingSet, seen: np.ndarray, depth: Depth | None = None) -> None:
        """Learns from the rows that are `seen`, and gives vectors for all."""
        torch.manual_seed(0)
        self._lesson, self._seen, self._depth = training_set, np.flatnonzero(seen), depth
        self._device = depth.tokens.device if depth else torch.device("cpu")
        joined, examples = (
            torch.from_numpy(TRAINABLE.joined(training_set.features - training_set.centre)),
            training_set.examples.where(seen),
        )
        whitening = within_item_whitening(joined[self._seen], torch.from_numpy(examples.items))
        self._joined, self._directions, gains = (each.to(self._device) for each in (joined, *whitening))
        width = joined.shape[1]
        self._log_gains = gains.log().requires_grad_()
        self._log_scale = torch.zeros(width, device=self._device, requires_grad=True)
        self._in = (torch.randn(width, RANK) / RANK**0.5).to(self._device).requires_grad_()
        self._out = torch.zeros(RANK, width, device=self._device, requires_grad=True)

        start = normalize(self._whitened(self._joined[self._seen])).detach().cpu().numpy()
        self._batches = Batches(examples, start)
        means = np.stack([start[examples.items == number].mean(axis=0) for number in self._batches.numbers])
        self._loss = BatchLoss(training_set.loss, torch.from_numpy(means)).to(self._device)
        parts = {"scale": [self._log_scale], "gains": [self._log_gains], "mixing": [self._in, self._out]}
        parts["loss"] = list(self._loss.parameters())
        if depth:
            self._top = deepcopy(depth.top).float().requires_grad_()
            parts["backbone"] = list(self._top.parameters())
        self._optimiser = torch.optim.Adam([{"params": each, "lr": RATES[name]} for name, each in parts.items()])

    def step(self) -> float:
        rows, items, negative = self._batches.draw()
        vectors = self._embedded(self._seen[rows], training=True)
        loss = self._loss(vectors, *(torch.from_numpy(each).to(self._device) for each in (items, negative)))
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        return loss.item()

    @torch.no_grad()
    def vectors(self) -> np.ndarray:
        rows = np.arange(len(self._joined))
        chunks = np.array_split(rows, len(rows) // CHUNK + 1) if self._depth else [rows]
        return torch.cat([self._embedded(chunk, training=False) for chunk in chunks]).cpu().numpy()

    @torch.no_grad()
    def fitted(self) -> Fitted:
        """The whitening and the learnt correction, multiplied out into one."""
        scale = self._log_scale.exp()
        turned = self._whitened(torch.eye(len(scale), device=self._device)) @ self._in
        down = torch.cat([self._directions.T * self._log_gains.expm1(), turned], dim=1)
        up = torch.cat([self._directions * scale, self._out])
        tuning = Tuning(self._lesson.centre, *(each.cpu().numpy() for each in (scale, down, up)))
        weights = (
            {name: each.cpu().contiguous() for name, each in self._top.state_dict().items()} if self._depth else None
        )
        return Fitted(tuning, save(weights) if weights else None)

    def _whitened(self, joined: torch.Tensor) -> torch.Tensor:
        turned_down = (joined @ self._directions.T * self._log_gains.expm1()) @ self._directions
        return (joined + turned_down) * self._log_scale.exp()

    def _embedded(self, rows: np.ndarray, training: bool) -> torch.Tensor:
        joined = self._joined[rows]
        if self._depth:
            tokens, width = self._depth.tokens[rows], CLIP_EMBEDDING.stop
            # Half precision without a loss scaler is safe only as bfloat16.
            with torch.autocast(self._device.type, torch.bfloat16, enabled=tokens.dtype == torch.bfloat16):
                embedding = self._top(tokens.float()).float()
            centred = normalize(embedding - torch.from_numpy(self._lesson.centre[:width]).to(self._device))
            joined = torch.cat([centred * TRAINABLE.weights[CLIP_EMBEDDING] ** 0.5, joined[:, width:]], dim=1)
        whitened = dropout(self._whitened(joined), DROPOUT, training)
        return normalize(whitened + whitened @ self._in @ self._out)
