"""What the renderers of all design files give, and at which size."""

from dataclasses import dataclass

from PIL import Image

from simapp.media.reduction import Size

# A drawing has no resolution of its own, so an icon and a poster are both rendered with this long side.
RENDERED_SIDE = 1600


@dataclass(frozen=True)
class RenderedPage:
    """The first page of a design file."""

    image: Image.Image  # RGB or RGBA, in sRGB, and reduced as was asked for
    full_size: Size
    format: str  # a value of `ImageInfo.format`
    page_count: int = 1
