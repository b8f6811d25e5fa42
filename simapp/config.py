"""Where things are kept, and the limits and thresholds that hold everywhere."""

import os
from pathlib import Path

import platformdirs

from simapp.models import PathLike

MAX_PIXELS = 300_000_000
MAX_FILE_BYTES = 2 << 30
MAX_UPLOAD_BYTES = 500 << 20
MAX_LABEL_BYTES = 200 << 20
MAX_QUERY_CHARACTERS = 2000
MAX_QUERY_TERMS, MAX_WEIGHT = 100, 10
MAX_BOARD_PICTURES, MAX_NAME_CHARACTERS = 10_000, 100

TRASH_FOLDER = ".simapp-trash"


def catalog_folder(named: PathLike | None = None) -> Path:
    folder = named or os.environ.get("SIMAPP_CATALOG") or platformdirs.user_data_dir("simapp", appauthor=False)
    return Path(folder).expanduser().resolve()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
