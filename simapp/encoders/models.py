"""The networks, on the fastest device and precision that this machine has."""

import numpy as np
import open_clip
import timm
import torch
from safetensors.torch import load_file
from timm.layers import resample_abs_pos_embed

from simapp.encoders.backbones import CLIP, DINO, Backbone
from simapp.encoders.clip_tower import ClipTower
from simapp.encoders.weights import weights_file
from simapp.remote import Report

# Plain ViT-B-32 would build the wrong activation for OpenAI's weights.
CLIP_ARCHITECTURE = "ViT-B-32-quickgelu"
DINO_ARCHITECTURE = "vit_small_patch14_dinov2"
CLIP_STATISTICS = open_clip.OPENAI_DATASET_MEAN, open_clip.OPENAI_DATASET_STD
DINO_STATISTICS = timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD


def fastest_setup() -> tuple[str, torch.dtype]:
    if torch.cuda.is_available():
        return "cuda", torch.float16
    if torch.backends.mps.is_available():
        return "mps", torch.float16
    # Where the processor lacks it, bfloat16 is emulated and slower than float32.
    has_bf16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return "cpu", torch.bfloat16 if has_bf16 else torch.float32


class Models:
    def __init__(self, on_download: Report) -> None:
        self._on_download = on_download
        self.device, self.precision = fastest_setup()
        self._image_towers: dict[Backbone, torch.nn.Module] = {}
        self._text_tower: torch.nn.Module | None = None

    def load(self, backbones: list[Backbone]) -> str:
        """Give the device's name."""
        for backbone in backbones:
            self.tower(backbone)
        return self.device

    def tower(self, backbone: Backbone) -> torch.nn.Module:
        if backbone not in self._image_towers:
            tower = self._dino() if backbone == DINO else ClipTower(self._clip().visual)
            if backbone.tuned_weights:
                tower.top.load_state_dict(load_file(backbone.tuned_weights))
            self._image_towers[backbone] = tower.to(self.device, self.precision).eval()
        return self._image_towers[backbone]

    def prepared(self, backbone: Backbone, pixels: np.ndarray) -> torch.Tensor:
        statistics = DINO_STATISTICS if backbone == DINO else CLIP_STATISTICS
        mean, deviation = (torch.tensor(values, device=self.device) for values in statistics)
        batch = (torch.from_numpy(pixels).to(self.device) / 255 - mean) / deviation
        return batch.permute(0, 3, 1, 2).to(self.precision)

    @torch.inference_mode()
    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        return {each.id: self.tower(each)(self.prepared(each, pixels)).float().cpu().numpy() for each in backbones}

    @torch.inference_mode()
    def encode_words(self, texts: list[str]) -> np.ndarray:
        if self._text_tower is None:
            clip = self._clip()
            del clip.visual
            self._text_tower = clip.to(self.device).eval()
        return self._text_tower.encode_text(open_clip.tokenize(texts).to(self.device)).float().cpu().numpy()

    def _clip(self) -> torch.nn.Module:
        weights = load_file(weights_file(CLIP, self._on_download))
        with torch.device("meta"):  # spares seconds of random initialisation
            clip = open_clip.CLIP(**open_clip.get_model_config(CLIP_ARCHITECTURE))
        clip.load_state_dict(weights, assign=True)
        clip.attn_mask = torch.full(clip.attn_mask.shape, -torch.inf).triu(1)  # not among the weights
        return clip

    def _dino(self) -> torch.nn.Module:
        weights = load_file(weights_file(DINO, self._on_download))
        with torch.device("meta"):
            dino = timm.create_model(DINO_ARCHITECTURE, img_size=224, num_classes=0)
        weights["pos_embed"] = resample_abs_pos_embed(weights["pos_embed"], list(dino.patch_embed.grid_size))
        dino.load_state_dict(weights, assign=True)
        if self.precision == torch.bfloat16 and not torch.cpu.get_capabilities().get("amx_bf16"):
            for block in dino.blocks:
                block.attn.fused_attn = False  # torch's fused kernel takes twice as long as two plain products here
        return dino
