"""Detect which back end suits this machine, without the seconds that importing torch takes."""

import ctypes
import os
import platform
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from simapp.errors import ModelsUnavailable


@dataclass(frozen=True)
class Setup:
    """What a back end runs on, as it tells the app once a model is loaded."""

    device: str  # for people to read
    batch_size: int  # how many pictures at a time keep it busy


def forced_backend() -> str | None:
    """The back end that `SIMAPP_BACKEND` asks for, if any. An unknown name raises `ModelsUnavailable`."""
    name = os.environ.get("SIMAPP_BACKEND") or None
    if name not in (None, "onnx", "torch"):
        raise ModelsUnavailable(f"SIMAPP_BACKEND must be onnx or torch, or be unset. It is {name!r}.")
    return name


def may_have_gpu() -> bool:
    """Whether importing torch to look for a GPU is worth it. False only where torch would surely find none."""
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    return _torch_has("c10_hip") or (_torch_has("c10_cuda") and _has_cuda_driver())


def _torch_has(library: str) -> bool:
    torch = find_spec("torch")
    if torch is None or not torch.origin:
        return False
    return any(Path(torch.origin).parent.glob(f"lib/*{library}*"))


def _has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
