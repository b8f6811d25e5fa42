"""Many pictures in a catalog, without files or models: scenes of a few shots, on a handful of subjects."""

import hashlib

import numpy as np

from simapp.encoders.backbones import CLIP, DINO
from simapp.models import FileStat, Fingerprint, ImageInfo


def add_crowd(library, folder, count, seed=0):
    subjects, rng = np.random.default_rng(0).normal(size=(30, 1664)), np.random.default_rng([1, seed])
    scenes = subjects[rng.integers(30, size=count // 3 + 1)] + rng.normal(0, 0.8, (count // 3 + 1, 1664))
    features = np.repeat(scenes, 3, axis=0)[:count] + rng.normal(0, 0.2, (count, 1664))
    (folder / "keep").touch()
    catalog, ids = library.services.catalog, []
    with catalog.database.writing():
        catalog.files.add_folder(folder)
        for number in range(count):
            found = Fingerprint(ImageInfo(400, 300, "JPEG", 1), rng.bytes(64), b"")
            ids.append(catalog.contents.add(hashlib.sha256(b"%d %d" % (seed, number)).hexdigest(), found))
            catalog.files.put(folder / f"{seed}-{number}.jpg", ids[-1], FileStat(1, 1, 1))
        catalog.contents.store_features(ids, {CLIP.id: features[:, :1280], DINO.id: features[:, 1280:]})
    return ids
