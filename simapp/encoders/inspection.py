"""Whether a model's downloaded weights are there and whole."""

import hashlib
from pathlib import Path
from typing import Literal

from simapp.encoders.backbones import Backbone

SHA256_CHARACTERS = 64


def downloaded(backbone: Backbone) -> Path | None:
    """The path of a backbone's weights in the hub's cache, or None if they are not downloaded."""
    from huggingface_hub import try_to_load_from_cache  # slow to import

    cached = try_to_load_from_cache(backbone.repository, backbone.filename)
    return Path(cached) if isinstance(cached, str) else None


def inspect_weights(backbone: Backbone) -> Literal["sound", "absent", "removed"]:
    """Check downloaded weights against the SHA-256 that the hub's cache names them by.

    A damaged file is removed, so that it is fetched again.
    """
    link = downloaded(backbone)
    if link is None:
        return "absent"
    blob = link.resolve()
    with blob.open("rb") as file:
        if len(blob.name) != SHA256_CHARACTERS or hashlib.file_digest(file, "sha256").hexdigest() == blob.name:
            return "sound"
    blob.unlink()
    link.unlink(missing_ok=True)
    return "removed"
