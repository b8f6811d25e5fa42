"""How closely int8 follows torch, how fast each is, and what the encoder process costs."""

import csv
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from common import images_in, parser, report, scratch
from PIL import Image, ImageOps

from simapp.encoders.backbones import (
    CLIP,
    CLIP_CENTRE,
    CLIP_EMBEDDING,
    DINO,
    DINO_EMBEDDING,
    SIGLIP,
    SIGLIP_EMBEDDING,
    Backbone,
    Part,
)
from simapp.encoders.client import Encoders
from simapp.encoders.head import unit

PARTS = {"CLIP": CLIP_EMBEDDING, "CLIP's centre": CLIP_CENTRE, "DINOv2": DINO_EMBEDDING, "SigLIP 2": SIGLIP_EMBEDDING}
KINDS = ("photos", "screenshots", "receipts", "objects", "products")
SQUARE = 224, 224


@contextmanager
def running(backend: str, backbones: list[Backbone]) -> Iterator[Encoders]:
    """Give an encoder process on this back end, with these backbones loaded."""
    os.environ["SIMAPP_BACKEND"] = backend
    with scratch() as work, closing(Encoders(work / "log")) as encoders:
        encoders.load(backbones, lambda _: None)
        yield encoders


def pixels_of(paths: list[Path], backbone: Backbone) -> np.ndarray:
    """Load files as the squares that a backbone takes."""
    images = (Image.open(path).convert("RGB") for path in paths)
    return np.stack([image.resize(SQUARE) if backbone.squashed else ImageOps.fit(image, SQUARE) for image in images])


def encoded(encoders: Encoders, backbone: Backbone, pixels: np.ndarray, batch_size: int) -> np.ndarray:
    """Give the features of pictures that are encoded in batches of this size."""
    batches = np.split(pixels, range(batch_size, len(pixels), batch_size))
    return np.concatenate([encoders.encode_images([backbone], batch)[backbone.id] for batch in batches])


def vectors(features: np.ndarray, part: Part) -> np.ndarray:
    """One part of the features, as unit vectors."""
    return unit(features[:, part.start : part.stop])


def agreement(backbone: Backbone, paths: list[Path]) -> None:
    """Report each back end's speed, and how well its batches agree with pictures encoded alone in int8."""
    pixels = pixels_of(paths, backbone)
    batched = {}
    for backend in ("torch", "onnx"):
        with running(backend, [backbone]) as encoders:
            started = time.perf_counter()
            batched[backend] = encoded(encoders, backbone, pixels, encoders.batch_size)
            seconds = time.perf_counter() - started
            report(f"{backbone.title} on {encoders.device}, pictures a second", len(paths) / seconds)
    with running("onnx", [backbone]) as encoders:
        alone = encoded(encoders, backbone, pixels, 1)
    for title, part in PARTS.items():
        if part.backbone != backbone:
            continue
        for backend, features in batched.items():
            cosines = vectors(alone, part) @ vectors(features, part).T
            own = cosines.diagonal()
            first = np.sum(cosines.argmax(axis=1) == np.arange(len(paths)))
            figures = f"least cosine {own.min():.4f}, mean {own.mean():.4f}, itself first {first} of {len(paths)}"
            report(f"{title}, alone in int8 against batches on {backend}", figures)


def text_search(part: Part, folder: Path) -> None:
    """Report how often a caption finds its photo in int8, how long encoding it takes, and the memory in use."""
    with (folder / "captions.csv").open() as file:
        rows = list(csv.DictReader(file))
    backbone = part.backbone
    queries = []
    seconds = []
    pixels = pixels_of([folder / "images" / row["image"] for row in rows], backbone)
    with running("onnx", [backbone, DINO]) as encoders:
        encoders.encode_images([DINO], pixels[: encoders.batch_size])
        photos = vectors(encoded(encoders, backbone, pixels, encoders.batch_size), part)
        for row in rows:
            started = time.perf_counter()
            queries.append(encoders.encode_words(backbone, [row["caption"]]))
            seconds.append(time.perf_counter() - started)
        memory = psutil.Process(encoders.remote.start().pid).memory_info().rss
    best = (np.concatenate(queries) @ photos.T).argmax(axis=1)
    report(f"{backbone.title}, words to photo, Recall@1", float(np.mean(best == np.arange(len(rows)))))
    report(f"{backbone.title}, median milliseconds to encode words", median(seconds) * 1000)
    report(f"{backbone.title} with its text tower and DINOv2, GB in the encoder process", memory / 1e9)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--each", type=int, default=40, help="how many pictures of each kind to compare")
    arguments = options.parse_args()
    sample = []
    for kind in KINDS:
        paths = images_in(arguments.data / kind)
        stride = max(1, len(paths) // arguments.each)
        sample += paths[::stride][: arguments.each]
    for backbone in (CLIP, DINO, SIGLIP):
        agreement(backbone, sample)
    for embedding in (CLIP_EMBEDDING, SIGLIP_EMBEDDING):
        text_search(embedding, arguments.data / "captioned")
