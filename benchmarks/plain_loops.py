"""The baselines that a scan's speed is measured against. Run one as `plain_loops.py LOOP FOLDER [GRAPH]`."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from common import images_in
from PIL import Image, ImageOps

BATCH = 16
SIDE = 224
CLIP_MEAN = (0.48145466, 0.4578275, 0.40821073)
CLIP_DEVIATION = (0.26862954, 0.26130258, 0.27577711)


def batches(paths: list[Path]) -> Iterator[list[Path]]:
    """Cut a list of files into the batches that a model takes."""
    return (paths[start : start + BATCH] for start in range(0, len(paths), BATCH))


def phash_of(path: Path) -> str:
    """Hash one file, as the examples of imagehash do."""
    import imagehash

    return str(imagehash.phash(Image.open(path)))


def phash(folder: Path) -> None:
    """Hash every picture with imagehash, on every core."""
    with ProcessPoolExecutor() as pool:
        list(pool.map(phash_of, images_in(folder), chunksize=4))


def imagededup(folder: Path) -> None:
    """Hash every picture with imagededup's defaults."""
    from imagededup.methods import PHash

    PHash(verbose=False).encode_images(folder, recursive=True)


def decoding(folder: Path) -> None:
    """Only decode every picture, at the smallest size that a JPEG offers, on every core."""

    def decode(path: Path) -> None:
        with Image.open(path) as image:
            image.draft("RGB", (SIDE, SIDE))
            image.load()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(decode, images_in(folder)))


def models(folder: Path) -> None:
    """Encode every picture with CLIP and DINOv2 in a plain torch loop."""
    import open_clip
    import timm
    import torch

    clip, _, for_clip = open_clip.create_model_and_transforms("ViT-B-32-quickgelu", "openai", require_pretrained=True)
    dino = timm.create_model("vit_small_patch14_dinov2.lvd142m", pretrained=True, img_size=SIDE).eval()
    for_dino = timm.data.create_transform(SIDE, crop_pct=1)
    with torch.inference_mode():
        for batch in batches(images_in(folder)):
            images = [Image.open(path).convert("RGB") for path in batch]
            clip.eval().encode_image(torch.stack([for_clip(image) for image in images]))
            dino(torch.stack([for_dino(image) for image in images]))


def export(graph: Path) -> None:
    """Write the graph of CLIP's image tower that `onnx` runs."""
    import open_clip
    import torch

    visual = open_clip.create_model("ViT-B-32-quickgelu", "openai", require_pretrained=True).visual.eval()
    example = torch.zeros(BATCH, 3, SIDE, SIDE)
    torch.onnx.export(visual, (example,), graph, input_names=["pixels"], dynamic_shapes=[{0: "batch"}])


def onnx(folder: Path, graph: Path) -> None:
    """Encode with CLIP in float32, as rclip does: threads decode the next batch while the model sees this one."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import numpy as np
    import onnxruntime

    def prepared(path: Path) -> np.ndarray:
        image = ImageOps.fit(Image.open(path).convert("RGB"), (SIDE, SIDE), Image.Resampling.BICUBIC)
        normalised = (np.asarray(image, np.float32) / 255 - np.float32(CLIP_MEAN)) / np.float32(CLIP_DEVIATION)
        return normalised.transpose(2, 0, 1)

    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        decoding_batches = (pool.map(prepared, batch) for batch in batches(images_in(folder)))
        following = next(decoding_batches, None)
        while following:
            current, following = following, next(decoding_batches, None)
            session.run(None, {"pixels": np.stack(list(current))})


if __name__ == "__main__":
    loops = {loop.__name__: loop for loop in (phash, imagededup, decoding, models, export, onnx)}
    name, *paths = sys.argv[1:]
    loops[name](*map(Path, paths))
