"""A text tower in torch, from the embedded tokens of one text to its vector."""

from collections.abc import Callable

import torch
from torch import nn


class TextTower(nn.Module):
    def __init__(self, text: nn.Module, project: Callable[[torch.Tensor], torch.Tensor], causal: bool) -> None:
        super().__init__()
        self.transformer, self.norm, self.project, self.causal = text.transformer, text.ln_final, project, causal

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        mask = torch.full((tokens.shape[1],) * 2, -torch.inf).triu(1) if self.causal else None
        return self.project(self.norm(self.transformer(tokens, attn_mask=mask)[:, -1]))
