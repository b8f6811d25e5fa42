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
    os.environ["SIMAPP_BACKEND"] = backend
    with scratch() as work, closing(Encoders(work / "log")) as encoders:
        encoders.load(backbones, lambda _: None)
        yield encoders


def pixels_of(paths: list[Path], backbone: Backbone) -> np.ndarray:
    images = (Image.open(path).convert("RGB") for path in paths)
    return np.stack([each.resize(SQUARE) if backbone.squashed else ImageOps.fit(each, SQUARE) for each in images])


def encoded(encoders: Encoders, backbone: Backbone, pixels: np.ndarray, batch: int) -> np.ndarray:
    batches = np.split(pixels, range(batch, len(pixels), batch))
    return np.concatenate([encoders.encode_images([backbone], each)[backbone.id] for each in batches])


def vectors(features: np.ndarray, part: Part) -> np.ndarray:
    return unit(features[:, part.start : part.stop])


def agreement(backbone: Backbone, paths: list[Path]) -> None:
    pixels, batched = pixels_of(paths, backbone), {}
    for backend in ("torch", "onnx"):
        with running(backend, [backbone]) as encoders:
            started = time.perf_counter()
            batched[backend] = encoded(encoders, backbone, pixels, encoders.batch_size)
            report(
                f"{backbone.title} on {encoders.device}, pictures a second",
                len(paths) / (time.perf_counter() - started),
            )
    with running("onnx", [backbone]) as encoders:
        alone = encoded(encoders, backbone, pixels, 1)
    for title, part in PARTS.items():
        for backend, features in batched.items() if part.backbone == backbone else ():
            cosines = vectors(alone, part) @ vectors(features, part).T
            own, first = cosines.diagonal(), np.sum(cosines.argmax(axis=1) == np.arange(len(paths)))
            figures = f"least cosine {own.min():.4f}, mean {own.mean():.4f}, itself first {first} of {len(paths)}"
            report(f"{title}, alone in int8 against batches on {backend}", figures)


def words(part: Part, folder: Path) -> None:
    with (folder / "captions.csv").open() as file:
        rows = list(csv.DictReader(file))
    backbone, queries, seconds = part.backbone, [], []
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
    folders = [images_in(arguments.data / kind) for kind in KINDS]
    sample = [path for found in folders for path in found[:: max(1, len(found) // arguments.each)][: arguments.each]]
    for each in (CLIP, DINO, SIGLIP):
        agreement(each, sample)
    for embedding in (CLIP_EMBEDDING, SIGLIP_EMBEDDING):
        words(embedding, arguments.data / "captioned")
