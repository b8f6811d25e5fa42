"""Routes that export the library: its manifest, and its vectors in the same order."""

import tempfile
from pathlib import Path

from simapp.models import Level
from simapp.web.dependencies import AppLibrary
from simapp.web.responses import BinaryResponse, CsvResponse, page_router

router = page_router("/export")


@router.get("/manifest", response_class=CsvResponse)
def export_manifest(library: AppLibrary) -> CsvResponse:
    """Give a row for each file of the library, as CSV."""
    with tempfile.TemporaryDirectory(prefix="simapp-export-") as folder:
        path = Path(folder, "manifest.csv")
        library.export(path)
        return CsvResponse(path.read_bytes())


@router.get("/vectors/{level}", response_class=BinaryResponse)
def export_vectors(level: Level, library: AppLibrary) -> BinaryResponse:
    """Give a level's vector for each row of the manifest, as a NumPy file."""
    return BinaryResponse(library.embeddings(level).as_npy())
