"""The word index: an FTS5 index of each file's name, folder, keywords and caption, and of the text in its picture."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from simapp.catalog.database import IDS, Database, id_list
from simapp.catalog.folding import fold

# Raise this with any change to what is gathered about a file, or to the folding. Every file is then indexed again.
WORDS_VERSION = 1
VERSION_SETTING = "words_version"


class WordField(StrEnum):
    """Where a word can stand. The values are the columns of the index."""

    NAME = "name"
    FOLDER = "folder"  # the folders below the library folder
    KEYWORDS = "keywords"  # and the names of people
    CAPTION = "caption"  # and the title
    PICTURE = "picture"  # the text that OCR read


Texts = dict[WordField, str]
COLUMNS = ", ".join(WordField)


class QueuedFile(NamedTuple):
    """A file whose words must be gathered, with the id of its entry in the queue."""

    entry_id: int
    file_id: int


class FoundFiles(NamedTuple):
    """The files that a query found, the newest first, and the content of each."""

    file_ids: np.ndarray
    content_ids: np.ndarray


class WordIndex:
    """The table `file_words`, its full-text index, and the queue of files to index, which triggers fill."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def count_missing(self) -> int:
        """How many live files wait to be indexed."""
        if self._db.setting(VERSION_SETTING) != WORDS_VERSION:
            return self._db.value("SELECT count(*) FROM live_files")
        return self._db.value("SELECT count(*) FROM word_queue CROSS JOIN live_files f ON f.id = file_id")

    def queue_outdated(self) -> None:
        """Queue every file if another version of the code made the index, or none has yet."""
        if self._db.setting(VERSION_SETTING) != WORDS_VERSION:
            with self._db.writing():
                self.queue_all()
                self._db.set_setting(VERSION_SETTING, WORDS_VERSION)

    def queue_all(self) -> None:
        """Have every file indexed again. Its present words are found meanwhile."""
        with self._db.writing():
            self._db.rows("INSERT OR IGNORE INTO word_queue SELECT NULL, id FROM files ORDER BY path")

    def last_entry(self) -> int:
        """The id of the newest entry in the queue, or 0 if it is empty."""
        return self._db.value("SELECT coalesce(max(id), 0) FROM word_queue")

    def queued(self, after: int, until: int, limit: int) -> list[QueuedFile]:
        """The first live files in the queue whose entries come after one id, up to and including another."""
        select = """SELECT q.id, file_id FROM word_queue q CROSS JOIN live_files f ON f.id = file_id
                    WHERE q.id > ? AND q.id <= ? ORDER BY q.id LIMIT ?"""
        return [QueuedFile(*row) for row in self._db.rows(select, after, until, limit)]

    def store(self, texts: dict[int, Texts], done: Iterable[QueuedFile]) -> None:
        """Index the texts of these file ids, unless the file has gone, and take entries out of the queue."""
        rows = [
            [file_id, *(fold(text[field]) for field in WordField), text[WordField.KEYWORDS], text[WordField.CAPTION]]
            for file_id, text in sorted(texts.items())
        ]
        # One statement for all rows, since FTS5 writes a segment to disk after each statement that a trigger reports.
        values = ", ".join(f"json_extract(value, '$[{position}]')" for position in range(1, len(WordField) + 3))
        insert = f"""INSERT INTO file_words SELECT files.id, {values}
                     FROM json_each(?) CROSS JOIN files ON files.id = json_extract(value, '$[0]')"""
        with self._db.writing():
            self._db.rows(f"DELETE FROM file_words WHERE file_id IN {IDS}", id_list(texts))
            self._db.rows(insert, json.dumps(rows))
            self._db.rows(f"DELETE FROM word_queue WHERE id IN {IDS}", id_list(entry.entry_id for entry in done))

    def named(self, folded_names: Sequence[str], limit: int) -> FoundFiles:
        """Live files whose whole name, folded, is one of these."""
        matches = f"SELECT file_id FROM file_words WHERE name IN {IDS}"
        return self._live(matches, json.dumps(folded_names), limit)

    def holding(self, words: Sequence[str], fields: Iterable[WordField], limit: int) -> FoundFiles:
        """The newest live files that have each of these folded words in one of these fields."""
        phrases = " AND ".join('"{}"'.format(word.replace('"', '""')) for word in words)
        matches = "SELECT rowid AS file_id FROM file_words_fts WHERE file_words_fts MATCH ?"
        return self._live(matches, f"{{{' '.join(fields)}}}: ({phrases})", limit, "ORDER BY file_id DESC")

    def folded_texts(self, file_ids: Iterable[int]) -> dict[int, Texts]:
        """What the index holds for each of these files."""
        rows = self._db.rows(f"SELECT file_id, {COLUMNS} FROM file_words WHERE file_id IN {IDS}", id_list(file_ids))
        fields = list(WordField)
        return {file_id: dict(zip(fields, texts, strict=True)) for file_id, *texts in rows}

    def written_texts(self, file_ids: Iterable[int]) -> dict[int, Texts]:
        """The keywords and the caption of each of these files, as they were written."""
        select = f"SELECT file_id, written_keywords, written_caption FROM file_words WHERE file_id IN {IDS}"
        return {
            file_id: {WordField.KEYWORDS: keywords, WordField.CAPTION: caption}
            for file_id, keywords, caption in self._db.rows(select, id_list(file_ids))
        }

    def is_sound(self) -> bool:
        """Whether the full-text index agrees with the table that it indexes."""
        with self._db.writing(), self._db.connection() as connection:
            try:
                connection.execute("INSERT INTO file_words_fts (file_words_fts, rank) VALUES ('integrity-check', 1)")
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
                    return False
                raise
        return True

    def rebuild(self) -> None:
        """Make the full-text index again from the table."""
        with self._db.writing():
            self._db.rows("INSERT INTO file_words_fts (file_words_fts) VALUES ('rebuild')")

    def compact(self) -> None:
        """Merge the index's segments. Until then, FTS5 only marks the words of a deleted file as deleted."""
        with self._db.writing():
            self._db.rows("INSERT INTO file_words_fts (file_words_fts) VALUES ('optimize')")

    def _live(self, matches: str, parameter: str, limit: int, order: str = "") -> FoundFiles:
        select = f"""SELECT group_concat(file_id || ',' || content_id) FROM (
                         SELECT file_id, content_id FROM ({matches}) CROSS JOIN live_files f ON f.id = file_id
                         {order} LIMIT ?
                     )"""
        pairs = np.fromstring(self._db.value(select, parameter, limit) or "", np.int64, sep=",").reshape(-1, 2)
        return FoundFiles(*pairs[np.argsort(-pairs[:, 0])].T)
