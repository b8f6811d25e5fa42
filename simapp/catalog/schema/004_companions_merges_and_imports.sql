-- The sidecars and motion clips that scans have seen, so that a rescan notices when one changes.
CREATE TABLE companions (
    path BLOB PRIMARY KEY, folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    size INTEGER NOT NULL, modified_ns INTEGER NOT NULL, changed_ns INTEGER NOT NULL
);
-- How many files of each suffix the last scan of a whole folder passed over, as a JSON object.
ALTER TABLE folders ADD COLUMN ignored TEXT NOT NULL DEFAULT '{}';

-- A capture time from a file's sidecars or name. It is empty if they add none, and NULL until they have been read.
ALTER TABLE files ADD COLUMN dated TEXT;
CREATE INDEX files_undated ON files (id) WHERE dated IS NULL;
CREATE INDEX files_dated ON files (content_id, dated) WHERE dated > '';
CREATE TRIGGER file_dated AFTER UPDATE OF dated ON files WHEN coalesce(OLD.dated, '') != coalesce(NEW.dated, '') BEGIN
    INSERT INTO changes VALUES (NULL, 'measures', NEW.content_id);
END;

-- What a person asked of the merge of a trashed file, as JSON. NULL if it was not merged.
ALTER TABLE trash ADD COLUMN merged TEXT;
CREATE INDEX trash_by_kept_path ON trash (kept_path);
-- The files that a merge wrote beside a kept file. A row outlives its item of the trash until the write is undone.
CREATE TABLE merge_writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, trash_id INTEGER NOT NULL, kept_path BLOB NOT NULL,
    path BLOB NOT NULL, sha256 TEXT NOT NULL, backup BLOB NOT NULL, replaces INTEGER NOT NULL
);
CREATE INDEX merge_writes_by_kept_path ON merge_writes (kept_path);
-- The pictures that a clean-up put on boards. A row without a content means that it created the board.
CREATE TABLE merge_boards (
    cleanup_id INTEGER NOT NULL REFERENCES cleanups, board_id INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
    content_id INTEGER REFERENCES contents
);
-- The folders that a clean-up removed. `leftovers` is a JSON list of the names that moved to the folder `stored`.
CREATE TABLE emptied_folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, cleanup_id INTEGER NOT NULL REFERENCES cleanups,
    path BLOB NOT NULL, mode INTEGER NOT NULL, stored BLOB NOT NULL, leftovers TEXT NOT NULL
);

-- Each import, and the copies that it made or was about to make.
CREATE TABLE imports (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, is_finished INTEGER NOT NULL DEFAULT 0);
CREATE TABLE imported (
    path BLOB PRIMARY KEY, import_id INTEGER NOT NULL REFERENCES imports, source BLOB NOT NULL, sha256 TEXT NOT NULL
);
CREATE INDEX imported_by_import ON imported (import_id);
-- Such a clean-up took an import back. Its files were kept for their sources, which lie outside the library.
ALTER TABLE cleanups ADD COLUMN undoes_import INTEGER NOT NULL DEFAULT 0;

-- What is searched by words. The first five texts are folded for the full-text index, which the migration adds to this
-- table. The last two are as a person wrote them, a line for each keyword or caption.
CREATE TABLE file_words (
    file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    name TEXT NOT NULL, folder TEXT NOT NULL, keywords TEXT NOT NULL, caption TEXT NOT NULL, picture TEXT NOT NULL,
    written_keywords TEXT NOT NULL, written_caption TEXT NOT NULL
);
CREATE INDEX file_words_by_name ON file_words (name);
-- The files whose words must be gathered. One that is queued again gets a new id, so that work under way misses nothing.
CREATE TABLE word_queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file_id INTEGER NOT NULL UNIQUE REFERENCES files ON DELETE CASCADE
);
CREATE TRIGGER words_of_new_file AFTER INSERT ON files BEGIN
    INSERT INTO word_queue VALUES (NULL, NEW.id);
END;
CREATE TRIGGER words_of_moved_file AFTER UPDATE OF folder_id, path ON files BEGIN
    REPLACE INTO word_queue VALUES (NULL, NEW.id);
END;
-- A file's date is set to NULL whenever its sidecars may have changed.
CREATE TRIGGER words_of_sidecars AFTER UPDATE OF dated ON files WHEN NEW.dated IS NULL BEGIN
    REPLACE INTO word_queue VALUES (NULL, NEW.id);
END;

-- The text that OCR read in a picture, which may be empty. It outlasts its last file as `departed` until the scan ends,
-- as the file may only have moved, or for as long as that file is in the trash.
CREATE TABLE picture_texts (
    content_id INTEGER PRIMARY KEY REFERENCES contents, version INTEGER NOT NULL,
    departed INTEGER NOT NULL DEFAULT 0, text TEXT NOT NULL
);
CREATE INDEX picture_texts_by_version ON picture_texts (version);
CREATE INDEX picture_texts_departed ON picture_texts (content_id) WHERE departed;
CREATE TRIGGER picture_text_departed AFTER DELETE ON files BEGIN
    UPDATE picture_texts SET departed = 1 WHERE content_id = OLD.content_id;
END;
CREATE TRIGGER picture_text_deleted AFTER DELETE ON trash WHEN OLD.state != 'restoring' BEGIN
    DELETE FROM picture_texts WHERE content_id = OLD.content_id
    AND NOT EXISTS (SELECT 1 FROM files WHERE content_id = OLD.content_id);
END;

-- This cache held counts of keypoint matches. From now on it holds their evidence, from 0 to 1.
DELETE FROM geometry;
