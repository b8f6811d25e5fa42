"""The worker process that proves pairs. It keeps the latest pictures decoded, since a group's proofs share them."""

from cachetools import LRUCache

from simapp.jobs.remote import serve
from simapp.matching.match_image import MatchImage
from simapp.matching.prove import prove
from simapp.models import Proof

# Enough for three 12-megapixel photos.
MAX_CACHED_BYTES = 128 << 20


class Prover:
    """Answers the calls of `prove_in_worker`."""

    def __init__(self) -> None:
        self._recent: LRUCache[str, MatchImage] = LRUCache(MAX_CACHED_BYTES, getsizeof=lambda image: image.nbytes)

    def prove(self, *pair: MatchImage) -> tuple[Proof, dict[str, object], dict[str, object]]:
        """Give the proof, and the small views of each picture."""
        a, b = map(self._with_cached_views, pair)
        proof = prove(a, b)
        for image in (a, b):
            if image.nbytes <= MAX_CACHED_BYTES:
                self._recent[image.sha256] = image
        return proof, a.small_views(), b.small_views()

    def _with_cached_views(self, image: MatchImage) -> MatchImage:
        cached = self._recent.pop(image.sha256, None)
        if cached is None or image.video or (cached.details, cached.thumbnail) != (image.details, image.thumbnail):
            return image
        cached.read = image.read  # the file may have moved
        cached.adopt(image.small_views())
        return cached


if __name__ == "__main__":
    serve(lambda _: Prover())
