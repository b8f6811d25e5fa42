"""Prove two files that exist only as bytes, without a catalog."""

import io

import numpy as np
import pillow_jxl  # noqa: F401  (importing it registers the format)
from PIL import Image

from simapp.indexing.pictures import sha256_of
from simapp.matching.match_image import MatchImage
from simapp.matching.prove import prove
from simapp.media.decode import decode
from simapp.media.fingerprint import fingerprint


def saved(image, kind="JPEG", **options):
    out = io.BytesIO()
    image.save(out, kind, **({"quality": 92, **options} if kind == "JPEG" else options))
    return out.getvalue()


def opened(data):
    return Image.fromarray(np.asarray(decode(data).image))


def resaved(data, kind="JPEG", **options):
    return saved(opened(data), kind, **options)


def match_image(data):
    found, thumbnail = fingerprint(data)
    return MatchImage(sha256_of(data), found.details, thumbnail, lambda: data)


def proved(a, b):
    return prove(match_image(a), match_image(b))


def covering(proof):
    """The sides that may replace the other: "", "a", "b" or "ab"."""
    return ("a" if proof.a_covers_b else "") + ("b" if proof.b_covers_a else "")
