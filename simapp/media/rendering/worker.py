"""The renderer's worker process, which `simapp.media.rendering.pool` starts."""

import faulthandler

from simapp.jobs.remote import serve
from simapp.media.decode import explained_failures
from simapp.media.reduction import Reduction
from simapp.media.rendering.page import RenderedPage
from simapp.media.rendering.pdf import render_pdf
from simapp.media.rendering.svg import render_svg

MAX_SECONDS = 100


class Renderer:
    """Renders one design file at a time."""

    def render(self, data: bytes, is_pdf: bool, reduction: Reduction) -> RenderedPage:
        """Render a PDF's first page, or an SVG."""
        # While resvg holds the GIL, no Python thread can notice that the parent has ended. This timer needs no GIL.
        faulthandler.dump_traceback_later(MAX_SECONDS, exit=True)
        try:
            with explained_failures(data):
                return render_pdf(data, reduction) if is_pdf else render_svg(data, reduction)
        finally:
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    serve(lambda _: Renderer())
