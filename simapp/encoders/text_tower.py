"""A text tower in torch, from the embedded tokens of one text to its vector."""

from collections.abc import Callable

import torch
from torch import nn


class TextTower(nn.Module):
    """The transformer of CLIP's or SigLIP's text encoder, without its table of token embeddings."""

    def __init__(self, text: nn.Module, project: Callable[[torch.Tensor], torch.Tensor], causal: bool) -> None:
        super().__init__()
        self.transformer = text.transformer
        self.norm = text.ln_final
        self.project = project
        self.causal = causal

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        """Turn embedded tokens into the text's vector, which is read from the last token."""
        length = tokens.shape[1]
        mask = torch.full((length, length), -torch.inf).triu(1) if self.causal else None
        last_token = self.transformer(tokens, attn_mask=mask)[:, -1]
        return self.project(self.norm(last_token))
