"""The pretrained models, as far as they can be described without torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backbone:
    # Stored with every vector. It changes with the weights or the preprocessing.
    id: str
    title: str
    repository: str
    filename: str
    # A file of weights that replace some of the pretrained ones, after deep fine-tuning.
    tuned_weights: str | None = None


@dataclass(frozen=True)
class Part:
    """A stretch of a backbone's stored features."""

    backbone: Backbone
    start: int
    stop: int


CLIP = Backbone(
    "clip-vit-b32-openai/crop224+centre9",
    "CLIP",
    "timm/vit_base_patch32_clip_224.openai",
    "open_clip_model.safetensors",
)
DINO = Backbone("dinov2-s14/crop224", "DINOv2", "timm/vit_small_patch14_dinov2.lvd142m", "model.safetensors")

CLIP_EMBEDDING = Part(CLIP, 0, 512)
# The patches near the centre, from CLIP's ninth block. They still know the colours and print of look-alikes.
CLIP_CENTRE = Part(CLIP, 512, 1280)
DINO_EMBEDDING = Part(DINO, 0, 384)
