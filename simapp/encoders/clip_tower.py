"""CLIP's image tower, cut where we read features from it and where deep fine-tuning begins."""

import torch
from torch import nn

from simapp.encoders.backbones import CENTRE_AFTER_BLOCK, FROZEN_BLOCKS, centre_weights


class ClipTop(nn.Module):
    """The last blocks, from tokens to the embedding."""

    def __init__(self, visual: nn.Module) -> None:
        super().__init__()
        self.blocks = nn.Sequential(*visual.transformer.resblocks[FROZEN_BLOCKS:])
        self.norm, self.projection = visual.ln_post, visual.proj

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.norm(self.blocks(tokens)[:, 0]) @ self.projection


class ClipTower(nn.Module):
    def __init__(self, visual: nn.Module) -> None:
        super().__init__()
        self.visual, self.top = visual, ClipTop(visual)

    def trunk(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The tokens that the top takes, and the pooled patches near the centre."""
        blocks = self.visual.transformer.resblocks
        middle = nn.Sequential(*blocks[:CENTRE_AFTER_BLOCK])(self.visual._embeds(pixels))
        patches = nn.functional.layer_norm(middle[:, 1:].float(), middle.shape[-1:])
        centre = torch.from_numpy(centre_weights()).to(pixels.device) @ patches
        return nn.Sequential(*blocks[CENTRE_AFTER_BLOCK:FROZEN_BLOCKS])(middle), centre

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        tokens, centre = self.trunk(pixels)
        return torch.cat([self.top(tokens).float(), centre], dim=1)
