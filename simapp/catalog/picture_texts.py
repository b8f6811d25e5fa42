"""The text that OCR has read in each picture, and whether the user wants it read."""

from collections.abc import Iterable

import numpy as np

from simapp.catalog.database import IDS, Database, id_list

OCR_SETTING = "ocr"


class PictureTexts:
    """The table `picture_texts`. A text has a line for each line in the picture, and is empty if there is none."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def is_wanted(self) -> bool:
        """Whether scans read the text in pictures."""
        return bool(self._db.setting(OCR_SETTING))

    def set_wanted(self, is_wanted: bool) -> None:
        """Turn OCR on or off for later scans. What has been read is kept."""
        self._db.set_setting(OCR_SETTING, is_wanted)

    def read_by(self, version: int) -> np.ndarray:
        """The ids of the contents that this version of the OCR has read."""
        return self._db.numbers("SELECT content_id AS number FROM picture_texts WHERE version = ?", version)

    def of_contents(self, ids: Iterable[int]) -> dict[int, str]:
        """The text of each of these contents that has been read."""
        return dict(
            self._db.rows(f"SELECT content_id, text FROM picture_texts WHERE content_id IN {IDS}", id_list(ids))
        )

    def store(self, content_id: int, text: str, version: int) -> None:
        """Store a content's text, unless its last file has gone, and queue its files for the word index."""
        insert = (
            "REPLACE INTO picture_texts SELECT ?1, ?2, 0, ?3 WHERE EXISTS (SELECT 1 FROM files WHERE content_id = ?1)"
        )
        with self._db.writing():
            if text != self.of_contents([content_id]).get(content_id, ""):
                self._db.rows("REPLACE INTO word_queue SELECT NULL, id FROM files WHERE content_id = ?", content_id)
            self._db.rows(insert, content_id, version, text)

    def inherit(self, old: int, new: int) -> None:
        """Give a content the text of another that has the same pixels."""
        for text, version in self._db.rows("SELECT text, version FROM picture_texts WHERE content_id = ?", old):
            self.store(new, text, version)

    def forget_departed(self) -> None:
        """Delete the texts of the pictures that are neither in the library nor in its trash."""
        select = """SELECT content_id FROM picture_texts t
                    WHERE departed AND NOT EXISTS (SELECT 1 FROM trash WHERE content_id = t.content_id)"""
        if not self._db.rows(f"{select} LIMIT 1"):
            return
        with self._db.writing():
            self._db.rows(
                """UPDATE picture_texts AS t SET departed = 0
                   WHERE departed AND EXISTS (SELECT 1 FROM files WHERE content_id = t.content_id)"""
            )
            self._db.rows(f"DELETE FROM picture_texts WHERE content_id IN ({select})")
