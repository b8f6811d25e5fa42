"""CLIP's image tower, cut where we read features from it and where deep fine-tuning begins."""

import torch
from torch import nn

from simapp.encoders.backbones import CENTRE_AFTER_BLOCK, FROZEN_BLOCKS, centre_weights


class ClipTop(nn.Module):
    """The blocks that deep fine-tuning trains: CLIP's last ones, with its final norm and projection."""

    def __init__(self, visual: nn.Module) -> None:
        super().__init__()
        self.blocks = nn.Sequential(*visual.transformer.resblocks[FROZEN_BLOCKS:])
        self.norm = visual.ln_post
        self.projection = visual.proj

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        """Turn the trunk's tokens into the embedding, which is read from the class token."""
        return self.norm(self.blocks(tokens)[:, 0]) @ self.projection


class ClipTower(nn.Module):
    """CLIP's image encoder as a frozen trunk and a trainable `top`."""

    def __init__(self, visual: nn.Module) -> None:
        super().__init__()
        self.visual = visual
        self.top = ClipTop(visual)

    def trunk(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Run the frozen blocks. Give the tokens that the top takes, and the pooled patches near the centre."""
        blocks = self.visual.transformer.resblocks
        middle = nn.Sequential(*blocks[:CENTRE_AFTER_BLOCK])(self.visual._embeds(pixels))
        patches = nn.functional.layer_norm(middle[:, 1:].float(), middle.shape[-1:])
        centre = torch.from_numpy(centre_weights()).to(pixels.device) @ patches
        return nn.Sequential(*blocks[CENTRE_AFTER_BLOCK:FROZEN_BLOCKS])(middle), centre

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """Give CLIP's stored features: `CLIP_EMBEDDING`, then `CLIP_CENTRE`."""
        tokens, centre = self.trunk(pixels)
        return torch.cat([self.top(tokens).float(), centre], dim=1)
