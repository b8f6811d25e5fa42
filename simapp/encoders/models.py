"""The networks, on the fastest device and precision that this machine has."""

import numpy as np
import open_clip
import timm
import torch
from safetensors.torch import load_file
from timm.layers import resample_abs_pos_embed

from simapp.encoders.backbones import CLIP, DINO, PIXEL_STATISTICS, SIGLIP, Backbone
from simapp.encoders.clip_tower import ClipTower
from simapp.encoders.text_tower import TextTower
from simapp.encoders.vocabulary import Vocabulary
from simapp.encoders.weights import fetch, weights_file
from simapp.remote import Report

# Plain ViT-B-32 would build the wrong activation for OpenAI's weights.
ARCHITECTURES = {CLIP: "ViT-B-32-quickgelu", DINO: "vit_small_patch14_dinov2", SIGLIP: "ViT-B-16-SigLIP2"}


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
        self._text_towers: dict[Backbone, tuple[Vocabulary, torch.nn.Module]] = {}

    def load(self, backbones: list[Backbone]) -> str:
        """Give the device's name."""
        for backbone in backbones:
            fetch(backbone, self._on_download)
            self.tower(backbone)
        return self.device

    def tower(self, backbone: Backbone) -> torch.nn.Module:
        if backbone not in self._image_towers:
            tower = self._image_tower(backbone.pretrained)
            if backbone.tuned_weights:
                tower.top.load_state_dict(load_file(backbone.tuned_weights))
            self._image_towers[backbone] = tower.to(self.device, self.precision).eval()
        return self._image_towers[backbone]

    def prepared(self, backbone: Backbone, pixels: np.ndarray) -> torch.Tensor:
        statistics = PIXEL_STATISTICS[backbone.pretrained]
        mean, deviation = (torch.tensor(values, device=self.device) for values in statistics)
        batch = (torch.from_numpy(pixels).to(self.device) / 255 - mean) / deviation
        return batch.permute(0, 3, 1, 2).to(self.precision)

    @torch.inference_mode()
    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        return {each.id: self.tower(each)(self.prepared(each, pixels)).float().cpu().numpy() for each in backbones}

    @torch.inference_mode()
    def encode_words(self, backbone: Backbone, texts: list[str]) -> np.ndarray:
        if backbone not in self._text_towers:
            self._text_towers[backbone] = Vocabulary(backbone, self._on_download), self._text_tower(backbone)
        vocabulary, tower = self._text_towers[backbone]
        return np.concatenate([tower(torch.from_numpy(vocabulary.embedded(text))).numpy() for text in texts])

    def _text_tower(self, backbone: Backbone) -> torch.nn.Module:
        if backbone == SIGLIP:
            text = self._open_clip(SIGLIP).text
            return TextTower(text, text.text_projection, causal=False)
        clip = self._open_clip(CLIP)
        return TextTower(clip, lambda last, projection=clip.text_projection: last @ projection, causal=True)

    def _image_tower(self, backbone: Backbone) -> torch.nn.Module:
        if backbone == DINO:
            return self._dino()
        visual = self._open_clip(backbone).visual
        return ClipTower(visual) if backbone == CLIP else visual

    def _open_clip(self, backbone: Backbone) -> torch.nn.Module:
        """Its weights are mapped from the file, so those that go unused take no memory."""
        settings = open_clip.get_model_config(ARCHITECTURES[backbone])
        architecture = open_clip.CustomTextCLIP if settings.pop("custom_text", False) else open_clip.CLIP
        with torch.device("meta"):  # spares seconds of random initialisation
            model = architecture(**settings)
        model.load_state_dict(load_file(weights_file(backbone, self._on_download)), assign=True)
        return model.eval()

    def _dino(self) -> torch.nn.Module:
        weights = load_file(weights_file(DINO, self._on_download))
        with torch.device("meta"):
            dino = timm.create_model(ARCHITECTURES[DINO], img_size=224, num_classes=0)
        weights["pos_embed"] = resample_abs_pos_embed(weights["pos_embed"], list(dino.patch_embed.grid_size))
        dino.load_state_dict(weights, assign=True)
        if self.precision == torch.bfloat16 and not torch.cpu.get_capabilities().get("amx_bf16"):
            for block in dino.blocks:
                block.attn.fused_attn = False  # torch's fused kernel takes twice as long as two plain products here
        return dino
