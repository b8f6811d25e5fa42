"""Back the catalog up."""

import shutil
from datetime import datetime
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import SimappError, UsageError
from simapp.fs.typed_paths import resolve_typed_path
from simapp.models import PathLike


def back_up(catalog: Catalog, typed: PathLike | None) -> Path:
    """The backup is a catalog's folder of its own, without what can be rebuilt."""
    folder = (
        resolve_typed_path(typed)
        if typed
        else catalog.folder / "backups" / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-3]
    )
    if (folder / "catalog.db").exists():
        raise UsageError(f"{folder} holds a catalog already. Name a new folder.")
    if folder.is_relative_to(catalog.folder / "queries"):
        raise UsageError(f"{folder} is one of simapp's own folders.")
    catalog.database.back_up(folder)
    try:
        shutil.copytree(catalog.folder / "queries", folder / "queries", dirs_exist_ok=True)
    except OSError as error:
        raise SimappError(f"The backup in {folder} lacks the uploaded queries: {error}.") from error
    return folder
