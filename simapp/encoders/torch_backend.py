"""The networks in torch: for a GPU, for training, and as the reference in float32."""

import numpy as np
import open_clip
import timm
import torch
from safetensors.torch import load_file
from timm.layers import resample_abs_pos_embed

from simapp.encoders.backbones import CLIP, DINO, PIXEL_STATISTICS, SIGLIP, Backbone
from simapp.encoders.choice import Setup
from simapp.encoders.clip_tower import ClipTower
from simapp.encoders.text_tower import TextTower
from simapp.encoders.weights import weights_file
from simapp.jobs.remote import Report

# Plain ViT-B-32 would build the wrong activation for OpenAI's weights.
ARCHITECTURES = {CLIP: "ViT-B-32-quickgelu", DINO: "vit_small_patch14_dinov2", SIGLIP: "ViT-B-16-SigLIP2"}
CPU_BATCH_SIZE = 16
GPU_BATCH_SIZE = 64


def best_device() -> str:
    """The name of the fastest device that torch can use."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


class TorchBackend:
    """Runs the backbones in torch, in float16 on a GPU. It builds each tower on first use."""

    def __init__(
        self, on_download: Report, threads: int | None = None, cpu_precision: torch.dtype = torch.float32
    ) -> None:
        if threads:
            torch.set_num_threads(threads)
        self._on_download = on_download
        self.device = best_device()
        self.precision = cpu_precision if self.device == "cpu" else torch.float16
        description = f"{self.device.upper()}, {str(self.precision).replace('.', ' ')}"
        self.setup = Setup(description, CPU_BATCH_SIZE if self.device == "cpu" else GPU_BATCH_SIZE)
        self._image_towers: dict[Backbone, torch.nn.Module] = {}
        self._text_towers: dict[Backbone, torch.nn.Module] = {}

    def load(self, backbone: Backbone) -> None:
        """Get a backbone's image tower ready."""
        self.tower(backbone)

    def tower(self, backbone: Backbone) -> torch.nn.Module:
        """A backbone's image tower on the device, with its tuned weights if it has any."""
        if backbone not in self._image_towers:
            tower = self._image_tower(backbone.pretrained)
            if backbone.tuned_weights:
                tower.top.load_state_dict(load_file(backbone.tuned_weights))
            self._image_towers[backbone] = tower.to(self.device, self.precision).eval()
        return self._image_towers[backbone]

    def prepared(self, backbone: Backbone, pixels: np.ndarray) -> torch.Tensor:
        """Turn a batch of 8-bit pixels into a backbone's input: normalised, channels first, and on the device."""
        statistics = PIXEL_STATISTICS[backbone.pretrained]
        mean, deviation = (torch.tensor(values, device=self.device) for values in statistics)
        batch = (torch.tensor(pixels, device=self.device) / 255 - mean) / deviation
        return batch.permute(0, 3, 1, 2).to(self.precision)

    @torch.inference_mode()
    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        """Give a row of features for each picture, under each backbone's id."""
        features = {}
        for backbone in backbones:
            output = self.tower(backbone)(self.prepared(backbone, pixels))
            features[backbone.id] = output.float().cpu().numpy()
        return features

    @torch.inference_mode()
    def encode_tokens(self, backbone: Backbone, texts: list[np.ndarray]) -> np.ndarray:
        """Give a row for each text. This runs on the CPU, as one short text is not worth a GPU's memory."""
        if backbone not in self._text_towers:
            self._text_towers[backbone] = self._text_tower(backbone)
        return torch.cat([self._text_towers[backbone](torch.from_numpy(tokens)) for tokens in texts]).numpy()

    def _text_tower(self, backbone: Backbone) -> torch.nn.Module:
        if backbone == SIGLIP:
            text = self._open_clip(SIGLIP).text
            return TextTower(text, text.text_projection, causal=False)
        clip = self._open_clip(CLIP)
        projection = clip.text_projection
        return TextTower(clip, lambda last: last @ projection, causal=True)

    def _image_tower(self, backbone: Backbone) -> torch.nn.Module:
        if backbone == DINO:
            return self._dino()
        visual = self._open_clip(backbone).visual
        return ClipTower(visual) if backbone == CLIP else visual

    def _open_clip(self, backbone: Backbone) -> torch.nn.Module:
        """Build an open_clip model. Its weights are mapped from the file, so those that go unused take no memory."""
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
        return dino
