"""What a file's extended attributes hold that is worth keeping: tags, comments, ratings and anything unknown."""

import hashlib
import os
import plistlib
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

TAGS = "file tags"
COMMENT = "a file comment"
RATING = "a file rating"
LABEL = "a colour label"
OTHER = "extended attributes"

FINDER_INFO = "com.apple.FinderInfo"
RESOURCE_FORK = "com.apple.ResourceFork"
# Attributes go by their names without the `user.` of Linux, in lower case.
KINDS = {
    "xdg.tags": TAGS,
    "com.apple.metadata:_kmditemusertags": TAGS,
    "com.apple.metadata:kmditemomusertags": TAGS,
    "xdg.comment": COMMENT,
    "com.apple.metadata:kmditemfindercomment": COMMENT,
    "com.apple.metadata:kmditemcomment": COMMENT,
    "baloo.rating": RATING,
    "com.apple.metadata:kmditemstarrating": RATING,
    "com.apple.assetsd.favorite": RATING,
}
# Starts of the names of what systems and programs write by themselves.
ROUTINE = (
    # Permissions, security labels and the disk's own bookkeeping.
    *("security.", "system.", "trusted.", "btrfs.", "bcachefs", "ceph.", "lustre.", "ntfs.", "cifs.", "smb3."),
    *("overlay.", "fuseoverlayfs.", "containers.", "rootlesscontainers", "rsync.%", "mergerfs.", "$kernel.", "$lx"),
    *("com.apple.system.", "com.apple.acl.", "com.apple.macl", "com.apple.provenance", "com.apple.rootless"),
    *("com.apple.decmpfs", "com.apple.cscachefs", "com.apple.genstore.", "com.apple.backupd.", "com.docker."),
    # Where a download came from.
    *("com.apple.quarantine", "zone.identifier", "smartscreen", "xdg.origin.", "xdg.referrer.", "xdg.robots."),
    *("com.apple.metadata:kmditemwherefroms", "com.apple.metadata:kmditemdownloadeddate", "etag"),
    "com.apple.metadata:kmditemusershared",
    # Types, dates of use, and the notes of indexers, viewers and screenshots.
    *("mime_type", "charset", "com.apple.textencoding", "com.apple.lastuseddate", "com.apple.finder.copy."),
    *("com.apple.metadata:kmditemlastuseddate", "com.apple.metadata:kmdlabel_", "com.apple.metadata:_timemachine"),
    *("com.apple.metadata:kmditemisscreencapture", "com.apple.metadata:kmditemscreencapture"),
    *("com.apple.metadata:com_apple_backup_", "com.apple.metadata:com_apple_mail_", "com.apple.preview.uistate"),
    *("com.apple.assetsd.", "com.apple.cpl.", "com.apple.quicklook.", "com.apple.launchservices.", "beagle."),
    # Sync clients and file servers.
    *("com.dropbox.", "com.microsoft.onedrive", "onedrive.", "com.google.drivefs.", "com.box.", "nextcloud."),
    *("com.apple.fileprovider.", "com.apple.icloud.", "com.apple.clouddocs.", "com.apple.ubd.", "syncthing."),
    *("dosattrib", "samba_pai", "ntacl", "org.netatalk.", "com.synology.", "syno.", "qnap.", "drive."),
    # Checksums.
    *("checksum", "shatag.", "md5", "sha1", "sha256", "sha512", "hash.", "rmlint.", "rclone."),
)
SAMBA_PREFIX = "dosstream."
SAMBA_COLON = "\uf022"  # what a Mac sends for the colon, which a stream's name cannot hold
SAMBA_FINDER_INFO = slice(16, 48)  # within the stream AFP_AfpInfo
LABEL_BYTE = 9
LABEL_BITS = 0x0E
EMPTY_RESOURCE_FORK_BYTES = 286


def kept_attributes(path: Path) -> dict[str, frozenset[bytes]]:
    """The facts in a file's extended attributes, such as each tag, by the name of their kind as a user reads it.

    Routine attributes are left out. The result is empty where the system or the disk has none, or the file is gone.
    """
    values = {}
    with suppress(OSError, ValueError):
        for name in _list_attributes(path):
            if not _is_routine(_plain_name(name)):
                with suppress(OSError):
                    values[name] = _read_attribute(path, name)
    return worth_keeping(values)


def worth_keeping(attributes: Mapping[str, bytes]) -> dict[str, frozenset[bytes]]:
    """As `kept_attributes`, for attributes that have been read. Equal tags are equal facts on every system."""
    kept: dict[str, set[bytes]] = defaultdict(set)
    for stored_name, value in attributes.items():
        name = _plain_name(stored_name)
        if SAMBA_PREFIX in stored_name.lower():
            value = value.removesuffix(b"\0")
        if not _is_routine(name) and value.strip(b"\0"):
            kind, facts = _facts(name, value)
            kept[kind] |= facts
    return {kind: frozenset(facts) for kind, facts in kept.items() if facts}


def _plain_name(name: str) -> str:
    """One name for an attribute, whether macOS, Linux or a Samba server stored it."""
    name = name.lower().removeprefix("user.").removeprefix(SAMBA_PREFIX).removesuffix(":$data")
    return name.replace(SAMBA_COLON, ":")


def _is_routine(name: str) -> bool:
    return name.startswith(ROUTINE) and name not in KINDS


def _facts(name: str, value: bytes) -> tuple[str, set[bytes]]:
    if name == "afp_afpinfo":
        name, value = FINDER_INFO.lower(), value[SAMBA_FINDER_INFO]
    if name == FINDER_INFO.lower():  # the rest is type codes, flags and the place of the icon
        label = int.from_bytes(value[LABEL_BYTE : LABEL_BYTE + 1]) & LABEL_BITS
        return LABEL, {bytes([label])} if label else set()
    if name == RESOURCE_FORK.lower() and len(value) <= EMPTY_RESOURCE_FORK_BYTES:
        return OTHER, set()
    kind = KINDS.get(name)
    if kind is None:
        return OTHER, {name.encode(errors="replace") + b"=" + hashlib.sha256(value).digest()}
    texts = _texts(value, is_list=kind == TAGS)
    if kind == TAGS:  # the Finder puts the number of a tag's colour on a second line
        texts = [text.partition("\n")[0] for text in texts]
    if kind == RATING:
        texts = [text for text in texts if text not in ("0", "0.0")]
    return kind, {unicodedata.normalize("NFC", text.strip()).encode(errors="replace") for text in texts if text.strip()}


def _texts(value: bytes, is_list: bool) -> list[str]:
    """macOS stores a property list, and Linux plain text with commas between the items of a list."""
    if value.startswith((b"bplist", b"<?xml", b"<!DOCTYPE plist", b"<plist")):
        with suppress(Exception):  # a damaged list fails in many ways, and then counts as text
            parsed = plistlib.loads(value, fmt=plistlib.FMT_BINARY if value.startswith(b"b") else plistlib.FMT_XML)
            return [str(item) for item in (parsed if isinstance(parsed, list) else [parsed])]
    text = value.decode(errors="backslashreplace")
    return text.split(",") if is_list else [text]


if sys.platform == "darwin":

    def _list_attributes(path: Path) -> list[str]:
        import xattr

        return list(xattr.listxattr(os.fspath(path)))

    def _read_attribute(path: Path, name: str) -> bytes:
        import xattr

        return xattr.getxattr(os.fspath(path), name)

else:

    def _list_attributes(path: Path) -> list[str]:
        return os.listxattr(path) if hasattr(os, "listxattr") else []

    def _read_attribute(path: Path, name: str) -> bytes:
        return os.getxattr(path, name)
