"""Tell a drive that was unplugged from a folder that was emptied. The first goes offline; the second is forgotten."""

import os
import re
from pathlib import Path

from simapp.catalog.drives import Drive
from simapp.catalog.files import Files, RootFolder
from simapp.fs import volumes
from simapp.models import Folder

SAMPLE_SIZE = 20
MIN_SHARE_FOUND = 0.5
# Mount points that the system makes for a drive, and removes when the drive goes.
AUTOMATIC_MOUNT_POINTS = re.compile(r"/Volumes/[^/]+|(/run)?/media/[^/]+(/[^/]+)?")


def offline_places(files: Files) -> list[Path]:
    """The library's folders that are offline, and the drives inside the others that are."""
    folders = [folder.path for folder in files.folders() if not folder.online]
    return sorted(folders + [drive.path for drive in files.drives.all() if not drive.online])


def update_online_states(files: Files) -> None:
    """Bring the catalog in line with which folders, and which drives inside them, are connected."""
    unknown = files.drives.unknown_since()
    for folder in files.folders():
        reachable = _is_reachable(folder)
        if reachable != folder.online:
            files.set_online(folder.id, reachable)
        if reachable and folder.id in unknown:
            _record_mounted_drives(files, folder)
    for drive in files.drives.all():
        _update_drive(files, drive)


def record_drives(files: Files, root: RootFolder, walked: list[str], gone: list[Path]) -> None:
    """Record the drives that a walk inside the library folder `root` has entered, before `gone` is forgotten."""
    folder_id, top = root
    unknown_since_ns = files.drives.unknown_since().get(folder_id)
    found = {path for path in _mount_points(walked) if path != top}
    if unknown_since_ns is not None:
        found |= _former_mount_points(top, gone, unknown_since_ns)
    for path in found - {drive.path for drive in files.drives.all()}:
        files.drives.add(folder_id, path)
    if unknown_since_ns is not None and walked[:1] == [str(top)]:
        files.drives.mark_known(folder_id)
    if gone:  # a drive may have left during the walk
        update_online_states(files)


def _is_reachable(folder: Folder) -> bool:
    """Whether a library folder is connected. The mount point of an unplugged drive may still be there, but empty."""
    has_entries = _has_entries(folder.path)
    return has_entries is not None and (has_entries or folder.files == 0)


def _has_entries(folder: Path) -> bool | None:
    """Whether a folder has anything in it. None if it is gone or cannot be read."""
    try:
        with os.scandir(folder) as entries:
            return any(entries)
    except OSError:
        return None


def _update_drive(files: Files, drive: Drive) -> None:
    # A drive that was pulled out may stay mounted, and fail when it is read.
    connected = volumes.is_mount_point(drive.path) and _has_entries(drive.path) is not None
    if not connected:
        expected = files.drives.sample_files(drive, SAMPLE_SIZE)
        found = sum(os.path.lexists(path) for path in expected)
        if found >= MIN_SHARE_FOUND * len(expected):
            # Nothing was on it, or its pictures have been copied to where it was: it is a plain folder now.
            files.drives.dissolve(drive)
            return
    if connected != drive.online:
        files.drives.set_online(drive.path, connected)


def _mount_points(walked: list[str]) -> list[Path]:
    """Those of the walked folders that are on another device than their parent."""
    devices = {folder: volumes.device_of(folder) for folder in walked}
    if len(set(devices.values())) == 1:
        walked = walked[:1]  # only the top one can be
    return [Path(folder) for folder in walked if _differs_from_parent(folder, devices)]


def _differs_from_parent(folder: str, devices: dict[str, int | None]) -> bool:
    parent = os.path.dirname(folder)  # noqa: PTH120 (this runs for every folder, and Path is slow)
    if parent in devices:
        return devices[folder] != devices[parent]
    return volumes.is_mount_point(Path(folder))


def _record_mounted_drives(files: Files, folder: Folder) -> None:
    """Record the drives that are connected now, for a folder whose drives no scan has recorded yet."""
    known = {drive.path for drive in files.drives.all()}
    for volume in volumes.mounted_volumes():
        if folder.path in volume.top.parents and volume.top not in known and len(files.contents_below(volume.top)):
            files.drives.add(folder.id, volume.top)


def _former_mount_points(top: Path, gone: list[Path], scanned_ns: int) -> set[Path]:
    """Infer the drives that are away now, for a folder whose drives no scan has recorded yet.

    Deleting files changes their folder's time. An empty folder that has not changed since before the last scan never
    held them, so they were on a drive that was mounted there.
    """
    found = set()
    for folder in {path.parent for path in gone}:
        missing = None
        while folder != top and not os.path.lexists(folder):
            missing = folder
            folder = folder.parent
        if folder != top and _has_entries(folder) is False and folder.stat().st_mtime_ns <= scanned_ns:
            found.add(folder)
        elif missing and AUTOMATIC_MOUNT_POINTS.fullmatch(missing.as_posix()) and not volumes.is_mount_point(folder):
            found.add(missing)
    return found
