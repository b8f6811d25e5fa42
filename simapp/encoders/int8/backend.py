"""Share pictures out among the cores. A whole run on each beats splitting every operator among them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from simapp.encoders.backbones import CLIP, DINO, SIGLIP, Backbone
from simapp.encoders.choice import Setup
from simapp.encoders.int8 import loading
from simapp.encoders.int8.runtime import Runner
from simapp.encoders.weights import weights_file
from simapp.jobs.remote import Report

IMAGE_TOWERS = {CLIP: "clip_trunk", DINO: "dino", SIGLIP: "siglip"}
TEXT_TOWERS = {CLIP: "clip_words", SIGLIP: "siglip_words"}
# Enough tokens to repay fetching the weights, and few enough to stay in the processor's cache.
PICTURES_PER_RUN = {CLIP: 4, DINO: 2, SIGLIP: 2}
BATCH_PER_THREAD, LARGEST_BATCH = 8, 256


class Int8Backend:
    def __init__(self, on_download: Report, threads: int) -> None:
        self.setup = Setup("CPU, ONNX Runtime int8", min(threads * BATCH_PER_THREAD, LARGEST_BATCH))
        self._on_download = on_download
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)
        self._bits = loading.safe_weight_bits()
        self._runners: dict[str, Runner] = {}
        self._clip_tops: dict[Backbone, Runner] = {}

    def load(self, backbone: Backbone) -> None:
        self._runner(IMAGE_TOWERS[backbone.pretrained], backbone)
        if backbone.pretrained == CLIP and backbone not in self._clip_tops:
            self._clip_tops[backbone] = (
                loading.tuned_clip_top(backbone.tuned_weights, self._bits)
                if backbone.tuned_weights
                else self._runner("clip_top", CLIP)
            )

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        families: dict[Backbone, list[Backbone]] = {}
        for backbone in backbones:
            self.load(backbone)
            families.setdefault(backbone.pretrained, []).append(backbone)
        runs = []
        for pretrained in sorted(families, key=PICTURES_PER_RUN.__getitem__, reverse=True):  # short runs fill the gaps
            count = max(-(-len(pixels) // PICTURES_PER_RUN[pretrained]), min(self._threads, len(pixels)))
            runs += [self._pool.submit(self._run, families[pretrained], each) for each in np.array_split(pixels, count)]
        results = [run.result() for run in runs]
        return {each.id: np.concatenate([found[each] for found in results if each in found]) for each in backbones}

    def encode_tokens(self, backbone: Backbone, texts: list[np.ndarray]) -> np.ndarray:
        tower = self._runner(TEXT_TOWERS[backbone], backbone)
        return np.concatenate([vector for (vector,) in self._pool.map(tower, texts)])

    def _run(self, family: list[Backbone], pixels: np.ndarray) -> dict[Backbone, np.ndarray]:
        """CLIP and its tuned versions share one run of the trunk."""
        pretrained = family[0].pretrained
        outputs = self._runners[IMAGE_TOWERS[pretrained]](pixels)
        if pretrained != CLIP:
            return dict.fromkeys(family, outputs[0])
        tokens, centre = outputs
        return {each: np.hstack([*self._clip_tops[each](tokens), centre]) for each in family}

    def _runner(self, name: str, backbone: Backbone) -> Runner:
        if name not in self._runners:
            self._runners[name] = loading.pretrained(name, weights_file(backbone, self._on_download), self._bits)
        return self._runners[name]
