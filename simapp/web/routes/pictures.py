"""Thumbnails, previews and comparisons."""

from typing import Literal

from fastapi import APIRouter, Response

from simapp.indexing.quality import main_colours
from simapp.search.compare import best_alignment, difference_image, prove_pair
from simapp.web.routes.common import Json, TheLibrary, proof_json

router = APIRouter()


def _jpeg(data: bytes) -> Response:
    # A SHA-256 always names the same picture.
    return Response(data, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400, immutable"})


@router.get("/pictures/{sha256}/{size}")
def picture(sha256: str, size: Literal["thumbnail", "preview", "full"], library: TheLibrary) -> Response:
    upload, pictures = library.services.queries.uploads.get(sha256), library.services.pictures
    if size == "thumbnail":
        return _jpeg(upload.thumbnail if upload else pictures.thumbnail(pictures.find(sha256)))
    data = upload.read() if upload else pictures.read(pictures.find(sha256))
    return _jpeg(pictures.enlarged(data, full=size == "full"))


@router.get("/palette/{sha256}")
def palette(sha256: str, library: TheLibrary) -> Json:
    return Json(main_colours(library.services.queries.find(sha256).thumbnail))


@router.get("/compare/{a}/{b}")
def compare(a: str, b: str, library: TheLibrary) -> Json:
    x, y = library.services.queries.find(a), library.services.queries.find(b)
    return Json(
        {"proof": proof_json(prove_pair(library.services, x, y)), "transform": best_alignment(library.services, x, y)}
    )


@router.get("/compare/{a}/{b}/difference")
def difference(a: str, b: str, library: TheLibrary) -> Response:
    return _jpeg(difference_image(library.services, library.services.queries.find(a), library.services.queries.find(b)))
