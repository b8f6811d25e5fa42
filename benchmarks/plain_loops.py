"""What a scan is measured against: `plain_loops.py models|phash FOLDER`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import images_in
from PIL import Image

BATCH = 16


def phash_of(path: Path) -> str:
    import imagehash

    return str(imagehash.phash(Image.open(path)))


def phash(paths: list[Path]) -> None:
    with ProcessPoolExecutor() as pool:
        list(pool.map(phash_of, paths, chunksize=4))


def models(paths: list[Path]) -> None:
    import open_clip
    import timm
    import torch

    clip, _, for_clip = open_clip.create_model_and_transforms("ViT-B-32-quickgelu", "openai", require_pretrained=True)
    dino = timm.create_model("vit_small_patch14_dinov2.lvd142m", pretrained=True, img_size=224).eval()
    for_dino = timm.data.create_transform(224, crop_pct=1)
    with torch.inference_mode():
        for start in range(0, len(paths), BATCH):
            images = [Image.open(path).convert("RGB") for path in paths[start : start + BATCH]]
            clip.eval().encode_image(torch.stack([for_clip(image) for image in images]))
            dino(torch.stack([for_dino(image) for image in images]))


if __name__ == "__main__":
    {"models": models, "phash": phash}[sys.argv[1]](images_in(Path(sys.argv[2])))
