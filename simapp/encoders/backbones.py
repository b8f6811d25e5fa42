"""The pretrained models, as far as they can be described without torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backbone:
    # Stored with every vector. It changes with the weights or the preprocessing.
    id: str
    title: str
    repository: str
    filename: str


CLIP = Backbone(
    "clip-vit-b32-openai/crop224", "CLIP", "timm/vit_base_patch32_clip_224.openai", "open_clip_model.safetensors"
)
DINO = Backbone("dinov2-s14/crop224", "DINOv2", "timm/vit_small_patch14_dinov2.lvd142m", "model.safetensors")
