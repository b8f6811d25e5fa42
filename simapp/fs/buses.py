"""Ask the system how a disk is attached. A USB hard disk calls itself fixed, and only its bus gives it away."""

import os
import re
import sys
from pathlib import Path

LINUX_BLOCK_DEVICES = Path("/sys/class/block")
LINUX_EXTERNAL_BUSES = re.compile(r"usb\d+|mmc\d+|fw\d+")
# From winioctl.h: the request, the place of BusType in its answer, and the numbers of FireWire, USB, SD and MMC.
IOCTL_STORAGE_QUERY_PROPERTY = 0x2D1400
BUS_TYPE_OFFSET = 28
WINDOWS_EXTERNAL_BUSES = (4, 7, 12, 13)
PROPERTY_QUERY_BYTES = 12
MAX_ANSWER_BYTES = 1024
# Arguments of CreateFileW.
FILE_SHARE_READ_AND_WRITE = 3
OPEN_EXISTING = 3


def is_external(device: str) -> bool:
    """Whether a device, named as in the table of mounts, has removable media or hangs on USB or a card slot."""
    if sys.platform == "win32":
        return _windows_bus(device) in WINDOWS_EXTERNAL_BUSES
    return device.startswith("/dev/") and _is_external_on_linux(Path(os.path.realpath(device)).name)


def _is_external_on_linux(name: str) -> bool:
    block = Path(os.path.realpath(LINUX_BLOCK_DEVICES / name))
    disk = block.parent if (block / "partition").exists() else block
    if any(map(LINUX_EXTERNAL_BUSES.fullmatch, disk.parts)):
        return True
    try:
        if (disk / "removable").read_text().strip() == "1":
            return True
        return any(_is_external_on_linux(lower.name) for lower in (disk / "slaves").iterdir())  # an encrypted drive
    except OSError:
        return False


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    def _windows_bus(device: str) -> int | None:
        """The number of a volume's bus type. Opened with no access rights, a volume tells it to any user."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateFileW.restype = wintypes.HANDLE
        volume_path = f"\\\\.\\{device[:2]}"  # for the drive letter and its colon
        opened = kernel.CreateFileW(volume_path, 0, FILE_SHARE_READ_AND_WRITE, None, OPEN_EXISTING, 0, None)
        handle = wintypes.HANDLE(opened)
        if handle.value == wintypes.HANDLE(-1).value:
            return None
        query = ctypes.create_string_buffer(PROPERTY_QUERY_BYTES)  # all zeros ask for the device's standard description
        answer = ctypes.create_string_buffer(MAX_ANSWER_BYTES)
        size = ctypes.byref(wintypes.DWORD())
        done = kernel.DeviceIoControl(
            handle, IOCTL_STORAGE_QUERY_PROPERTY, query, len(query), answer, len(answer), size, None
        )
        kernel.CloseHandle(handle)
        return answer.raw[BUS_TYPE_OFFSET] if done else None
