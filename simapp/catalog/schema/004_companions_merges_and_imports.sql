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
