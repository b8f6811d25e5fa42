-- Paths are BLOBs because a file name need not be valid text.
-- AUTOINCREMENT keeps an id that a browser still holds from ever naming another row.
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, online INTEGER NOT NULL DEFAULT 1
);
CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL UNIQUE,
    details TEXT NOT NULL, hashes BLOB NOT NULL, look BLOB NOT NULL, sharpness REAL
);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE,
    folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    content_id INTEGER NOT NULL REFERENCES contents,
    size INTEGER NOT NULL, modified_ns INTEGER NOT NULL, changed_ns INTEGER NOT NULL
);
CREATE INDEX files_by_content ON files (content_id);
CREATE INDEX files_by_folder ON files (folder_id);
CREATE VIEW live_files AS SELECT files.* FROM files JOIN folders ON folders.id = folder_id WHERE online;
CREATE TABLE skipped (
    path BLOB PRIMARY KEY, folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE, reason TEXT NOT NULL
);
CREATE TABLE features (
    encoder TEXT NOT NULL, content_id INTEGER NOT NULL REFERENCES contents, vector BLOB NOT NULL,
    PRIMARY KEY (encoder, content_id)
);
CREATE TABLE proofs (
    a INTEGER NOT NULL REFERENCES contents, b INTEGER NOT NULL REFERENCES contents,
    relation TEXT NOT NULL, how TEXT NOT NULL, transform TEXT NOT NULL, source TEXT,
    a_covers_b INTEGER NOT NULL, b_covers_a INTEGER NOT NULL,
    PRIMARY KEY (a, b), CHECK (a < b)
) WITHOUT ROWID;
CREATE INDEX proofs_by_b ON proofs (b);
CREATE TABLE nominated (
    method TEXT NOT NULL, content_id INTEGER NOT NULL REFERENCES contents, PRIMARY KEY (method, content_id)
) WITHOUT ROWID;
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    a INTEGER NOT NULL REFERENCES contents, b INTEGER NOT NULL REFERENCES contents,
    level TEXT NOT NULL, answer TEXT NOT NULL, labeler TEXT NOT NULL, time TEXT NOT NULL,
    origin TEXT NOT NULL, path_a BLOB, path_b BLOB, CHECK (a <= b)
);
CREATE INDEX verdicts_by_a ON verdicts (a);
CREATE INDEX verdicts_by_b ON verdicts (b);
CREATE TABLE queued (
    level TEXT NOT NULL, a INTEGER NOT NULL REFERENCES contents, b INTEGER NOT NULL REFERENCES contents,
    UNIQUE (level, a, b)
);
CREATE TABLE leases (
    level TEXT NOT NULL, a INTEGER NOT NULL, b INTEGER NOT NULL, labeler TEXT NOT NULL, until REAL NOT NULL,
    PRIMARY KEY (level, a, b, labeler)
);
CREATE TABLE geometry (
    a INTEGER NOT NULL REFERENCES contents, b INTEGER NOT NULL REFERENCES contents, points INTEGER NOT NULL,
    PRIMARY KEY (a, b)
) WITHOUT ROWID;
CREATE TABLE encoder_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, facts TEXT NOT NULL, arrays BLOB NOT NULL, backbone BLOB
);
CREATE TABLE folder_rules (path BLOB PRIMARY KEY, rule TEXT NOT NULL);
CREATE TABLE chosen_keepers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, content_id INTEGER NOT NULL UNIQUE REFERENCES contents, path BLOB NOT NULL
);
CREATE TABLE cleanups (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL);
CREATE TABLE trash (
    id INTEGER PRIMARY KEY AUTOINCREMENT, cleanup_id INTEGER NOT NULL REFERENCES cleanups,
    content_id INTEGER NOT NULL REFERENCES contents,
    kept_content_id INTEGER NOT NULL REFERENCES contents, kept_path BLOB NOT NULL, state TEXT NOT NULL
);
CREATE TABLE trash_moves (
    trash_id INTEGER NOT NULL REFERENCES trash ON DELETE CASCADE, position INTEGER NOT NULL,
    home BLOB NOT NULL, stored BLOB NOT NULL, PRIMARY KEY (trash_id, position)
);
