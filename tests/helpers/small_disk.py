"""A real file system that a test can fill."""

import errno
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def small_disk(mount_point, size="24m"):
    mount_point.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", mount_point]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("mounting a tmpfs needs root on Linux")
    try:
        yield mount_point
    finally:
        subprocess.run(["umount", "--lazy", mount_point], check=True)


def fill(disk):
    """Take every free byte, as another program would. Deleting `filler` gives it all back."""
    with (disk / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError) as full:
        while True:
            filler.write(bytes(1 << 20))
    assert full.value.errno == errno.ENOSPC
    assert shutil.disk_usage(disk).free == 0
