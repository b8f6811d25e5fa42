"""What a file records beside its pixels.

Each module turns one kind of block (EXIF, XMP, IPTC and so on) into facts. It lists what is routine, which is what any
save writes by itself, and gives a fact for everything else. `facts.summarize` reduces them to `ImageInfo.extras`.
"""

from simapp.media.metadata.names import ANIMATION, FURTHER_PICTURES, HDR, LAYERS

__all__ = ["ANIMATION", "FURTHER_PICTURES", "HDR", "LAYERS"]
