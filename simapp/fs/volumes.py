"""What the system says about the volume that a file is on: where it is mounted, and whether it is removable.

A test fakes a card by replacing `volume_of`, and a mount point by replacing `device_of`.
"""

import os
import re
import sys
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cachetools import TTLCache

from simapp.fs import buses
from simapp.models import PathLike

SECONDS_CACHED = 5
MAX_CACHED_VOLUMES = 256
# Where desktops mount the drives that are plugged in.
PLUGGED_IN_FOLDERS = (Path("/media"), Path("/run/media"), Path("/Volumes"))
NETWORK_FILE_SYSTEMS = re.compile(r"nfs\d?|cifs|smb.*|afpfs|webdav|davfs|9p|ceph|fuse\.(sshfs|rclone|glusterfs)")
CARD_FILE_SYSTEMS = re.compile(r"v?fat\d*|exfat|msdos")
# What cameras, and the computers that a card has been in, put beside DCIM.
CARD_FOLDERS = re.compile(
    r"dcim|misc|private|avchd|mp_root|avf_info|canonmsc|nikon|xdroot|lost\.dir|lost\+found|system volume information"
    r"|[.$].*"
)


@dataclass(frozen=True)
class Volume:
    """A mounted file system."""

    top: Path
    device: str = ""
    file_system: str = ""
    options: tuple[str, ...] = ()  # on Windows, the drive's type is among them

    @cached_property
    def is_removable(self) -> bool:
        """Whether this is a card or a plugged-in drive. The system's own volume and network shares are not."""
        if self._is_system_volume() or "remote" in self.options or NETWORK_FILE_SYSTEMS.fullmatch(self.file_system):
            return False
        return (
            "removable" in self.options
            or "cdrom" in self.options
            or any(map(self.top.is_relative_to, PLUGGED_IN_FOLDERS))
            or buses.is_external(self.device)
            or self._is_camera_card()
        )

    def _is_system_volume(self) -> bool:
        system = os.environ.get("SYSTEMDRIVE", "C:") + "\\" if sys.platform == "win32" else "/"
        return self.top == Path(system) or Path.home().is_relative_to(self.top)

    def _is_camera_card(self) -> bool:
        """DCIM at the top of a FAT volume, or of any other that holds only what a camera writes."""
        try:
            with os.scandir(self.top) as entries:
                folders = {entry.name.lower() for entry in entries if entry.is_dir()}
        except OSError:
            return False
        is_fat = CARD_FILE_SYSTEMS.fullmatch(self.file_system) is not None
        return "dcim" in folders and (is_fat or all(map(CARD_FOLDERS.fullmatch, folders)))


# By device number. Entries expire, since the next drive inherits the number of an unplugged one.
_recent_volumes: TTLCache[int, Volume] = TTLCache(MAX_CACHED_VOLUMES, SECONDS_CACHED)
_recent_volumes_lock = threading.Lock()


def is_removable(path: Path) -> bool:
    """Whether a file is on a card or a plugged-in drive. It costs one `stat`, and a look at each volume."""
    volume = volume_of(path)
    return volume is not None and volume.is_removable


def volume_of(path: Path) -> Volume | None:
    """The volume that holds a file, or None if the file is not there."""
    device = device_of(path)
    if device is None:
        return None
    with _recent_volumes_lock:
        volume = _recent_volumes.get(device)
    if volume is None or not path.is_relative_to(volume.top):
        volume = _innermost_volume(path)
        with _recent_volumes_lock:
            _recent_volumes[device] = volume
    return volume


def _innermost_volume(path: Path) -> Volume:
    # Of two mounts at one place, the later hides the earlier.
    holding = [volume for volume in reversed(mounted_volumes()) if path.is_relative_to(volume.top)]
    if not holding:  # Windows lists no network share that lacks a drive letter
        return Volume(Path(path.anchor), options=("remote",))
    return max(holding, key=lambda volume: len(volume.top.parts))


def mounted_volumes() -> list[Volume]:
    """Every volume that is mounted now."""
    import psutil

    return [
        Volume(Path(mount.mountpoint), mount.device, mount.fstype.lower(), tuple(mount.opts.split(",")))
        for mount in psutil.disk_partitions(all=True)
    ]


def device_of(path: PathLike) -> int | None:
    """The number of the device that holds a file or folder, or None if it cannot be reached."""
    try:
        return os.stat(path).st_dev  # noqa: PTH116 (a scan asks for every folder, and Path is slow)
    except OSError:
        return None


def is_mount_point(folder: Path) -> bool:
    """Whether a folder is the top of another volume than its parent's."""
    return device_of(folder) not in (None, device_of(folder.parent))
