"""The library's folders, the files in them, and the files that were skipped."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from simapp.catalog.contents import content_from
from simapp.catalog.database import IDS, Database, id_list
from simapp.catalog.drives import DriveStore
from simapp.catalog.links import LinkStore
from simapp.catalog.paths import below, move_paths, to_path
from simapp.models import File, FileStat, Folder, Skipped

LINES_AT_ONCE = 250_000
# The tables whose rows belong to one of the library's folders.
FOLDER_TABLES = ("files", "skipped", "links", "drives")
# The columns that name a file or folder, and that no scan would put right after a move.
REFERENCES = (
    ("folder_rules", "path"),
    ("folder_signatures", "path"),
    ("chosen_keepers", "path"),
    ("verdicts", "path_a"),
    ("verdicts", "path_b"),
    ("trash", "kept_path"),
    ("trash_moves", "home"),
    ("trash_moves", "stored"),
    ("links", "target"),
)


def stamped_path(path: str, status: os.stat_result) -> str:
    """A rescan does little else than compare these, and texts compare fastest."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {path}"


def unstamped(line: str) -> tuple[str, FileStat]:
    *stamp, path = line.split(" ", 3)
    return path, FileStat(*map(int, stamp))


def _storable(time_ns: int) -> int | bytes:
    """SQLite's integers span the years 1678 to 2262. Any other time is stored as its digits, which `int` reads."""
    return time_ns if time_ns.bit_length() < 64 else str(time_ns).encode()


class Files:
    """Where each content is. A file is live unless its library folder, or a drive inside that, is offline."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self.drives = DriveStore(database)
        self.links = LinkStore(database)

    def folders(self) -> list[Folder]:
        rows = self._db.rows("SELECT id, path, online, files FROM folders ORDER BY path")
        return [Folder(id_, to_path(path), bool(online), files) for id_, path, online, files in rows]

    def folder_of(self, path: Path) -> tuple[int, Path] | None:
        folders = ((id_, to_path(stored)) for id_, stored in self._db.rows("SELECT id, path FROM folders"))
        return next(((id_, root) for id_, root in folders if path.is_relative_to(root)), None)

    def add_folder(self, path: Path) -> int:
        """Folders never nest: one inside another is part of it, and a new outer one takes the inner ones over."""
        with self._db.writing():
            if outer := self.folder_of(path):
                return outer[0]
            folder_id = self._db.value("INSERT INTO folders (path) VALUES (?) RETURNING id", bytes(path))
            for table in FOLDER_TABLES:
                self._db.rows(f"UPDATE {table} SET folder_id = ? WHERE path >= ? AND path < ?", folder_id, *below(path))
            self._db.rows(
                """UPDATE folders SET drives_unknown_since_ns =
                   (SELECT max(drives_unknown_since_ns) FROM folders WHERE path >= ? AND path < ?) WHERE id = ?""",
                *below(path),
                folder_id,
            )
            self._db.rows("DELETE FROM folders WHERE path >= ? AND path < ? AND id != ?", *below(path), folder_id)
            return folder_id

    def remove_folder(self, folder_id: int) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM folders WHERE id = ?", folder_id)

    def set_online(self, folder_id: int, online: bool) -> None:
        with self._db.writing():
            self._db.rows("UPDATE folders SET online = ? WHERE id = ?", online, folder_id)

    def move_folder(self, folder: Folder, new: Path) -> None:
        """Every stored path inside the folder gets the new beginning."""
        with self._db.writing():
            move_paths(self._db, [(table, "path") for table in (*FOLDER_TABLES, "folders")], folder.path, new)
            self.move_references(folder.path, new)

    def move_references(self, old: Path, new: Path) -> None:
        """Point the rules, chosen keepers, verdicts and trash journal inside a folder at the folder's new place."""
        move_paths(self._db, REFERENCES, old, new)

    def stamped(self, folder: Path) -> set[str]:
        """What `stamped_path` gives for each file below a folder. SQLite joins them, so other threads run meanwhile."""
        line = "size || ' ' || modified_ns || ' ' || changed_ns || ' ' || path"
        present = "path > ? AND path < ? AND NOT away"
        page = f"SELECT path, {line} AS line FROM files WHERE {present} ORDER BY path LIMIT {LINES_AT_ONCE}"
        select = f"SELECT max(path), CAST(group_concat(line, char(0)) AS BLOB) FROM ({page})"
        (last, end), found = below(folder), set()
        while (row := self._db.rows(select, last, end)[0])[0]:
            last = row[0]
            found.update(os.fsdecode(row[1]).split("\0"))
        return found

    def stamp_at(self, path: Path) -> FileStat | None:
        rows = self._db.rows("SELECT size, modified_ns, changed_ns FROM files WHERE path = ?", bytes(path))
        return FileStat(*map(int, rows[0])) if rows else None

    def contents_below(self, folder: Path) -> np.ndarray:
        return self._db.numbers(
            "SELECT content_id AS number FROM live_files WHERE path >= ? AND path < ?", *below(folder)
        )

    def sample(self, folder: Folder, count: int) -> list[tuple[Path, str]]:
        """Paths with their SHA-256, whether the folder is online or not."""
        select = "SELECT path, sha256 FROM files JOIN contents c ON c.id = content_id WHERE folder_id = ?"
        rows = self._db.rows(f"{select} ORDER BY random() LIMIT ?", folder.id, count)
        return [(to_path(path), sha256) for path, sha256 in rows]

    def put(self, path: Path, content_id: int, stamp: FileStat) -> int | None:
        """Record a file, unless its folder has left the library. Give the content that the path had before."""
        with self._db.writing():
            before = self._db.value("SELECT content_id FROM files WHERE path = ?", bytes(path))
            if before != content_id:
                self.forget([path])  # new content gets a new id, so that a stale plan cannot name it
            if folder := self.folder_of(path):
                self._db.rows(
                    """INSERT INTO files (path, folder_id, content_id, size, modified_ns, changed_ns)
                       VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                       ON CONFLICT DO UPDATE SET size = ?4, modified_ns = ?5, changed_ns = ?6, away = 0""",
                    *(bytes(path), folder[0], content_id, *map(_storable, stamp)),
                )
            return before

    def forget(self, paths: Iterable[Path]) -> None:
        if rows := [(bytes(path),) for path in paths]:
            with self._db.writing():
                self._db.many("DELETE FROM files WHERE path = ?", rows)

    def forget_missing(self, paths: Iterable[Path]) -> set[int]:
        """Forget files that a scan did not find, except those that are offline. Give their contents."""
        delete = "DELETE FROM files WHERE id = (SELECT id FROM live_files WHERE path = ?) RETURNING content_id"
        with self._db.writing():
            return {content_id for path in paths for content_id in self._db.column(delete, bytes(path))}

    def link_targets(self) -> dict[Path, Path]:
        """Each file that a symbolic link in the library points at, with one such link. This reads every link."""
        return self.links.targets()

    def offline_contents(self) -> np.ndarray:
        """The ids of the contents that have a file on a drive that is away. They may have live files too."""
        return np.unique(self._db.numbers("SELECT content_id AS number FROM offline_files"))

    def offline_files(self, content_id: int) -> list[File]:
        """The files of a content that are on drives that are away."""
        return self._select("WHERE content_id = ? ORDER BY path", int(content_id), view="offline_files")

    def of_contents(self, ids: Iterable[int]) -> dict[int, list[File]]:
        found: dict[int, list[File]] = {}
        for file in self._select(f"WHERE content_id IN {IDS} ORDER BY path", id_list(ids)):
            found.setdefault(file.content.id, []).append(file)
        return found

    def paths_of(self, content_id: int) -> list[Path]:
        return list(map(to_path, self._db.column("SELECT path FROM live_files WHERE content_id = ?", content_id)))

    def by_ids(self, ids: Iterable[int]) -> dict[int, File]:
        return {file.id: file for file in self._select(f"WHERE f.id IN {IDS}", id_list(ids))}

    def at(self, path: Path) -> File | None:
        return next(iter(self._select("WHERE path = ?", bytes(path))), None)

    def newest(self, offset: int, limit: int) -> list[File]:
        return self._select("ORDER BY f.id DESC LIMIT ? OFFSET ?", limit, offset)

    def directly_in(self, folder: Path) -> int:
        paths = self._db.column("SELECT path FROM live_files WHERE path >= ? AND path < ?", *below(folder))
        return sum(to_path(path).parent == folder for path in paths)

    def skipped(self, limit: int = -1) -> list[Skipped]:
        rows = self._db.rows("SELECT path, reason FROM skipped ORDER BY path LIMIT ?", limit)
        return [Skipped(to_path(path), reason) for path, reason in rows]

    def count_skipped(self) -> int:
        return self._db.value("SELECT count(*) FROM skipped")

    def replace_skipped(self, folder: Path, skipped: list[Skipped]) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM skipped WHERE path >= ? AND path < ? OR path = ?", *below(folder), bytes(folder))
            if root := self.folder_of(folder):
                rows = [(bytes(each.path), root[0], each.reason) for each in skipped]
                self._db.many("INSERT OR REPLACE INTO skipped VALUES (?, ?, ?)", rows)

    def _select(self, clause: str, *parameters: object, view: str = "live_files") -> list[File]:
        select = f"SELECT f.id, path, modified_ns, c.id, sha256, details FROM {view} f JOIN contents c"
        rows = self._db.rows(f"{select} ON c.id = content_id {clause}", *parameters)
        return [
            File(id_, to_path(path), content_from(*content), int(modified)) for id_, path, modified, *content in rows
        ]
