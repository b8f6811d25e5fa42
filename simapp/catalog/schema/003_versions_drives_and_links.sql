-- Derived data carries the version of the code that made it, so that a newer release knows what to make again.
CREATE INDEX contents_by_version ON contents (coalesce(json_extract(details, '$.version'), 0));
CREATE TRIGGER details_refreshed AFTER UPDATE OF details ON contents BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NEW.id);
END;
ALTER TABLE proofs ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
DELETE FROM settings WHERE name = 'proof_version';

-- Only the proofs that the search for copies asked for form groups. The others are a cache.
ALTER TABLE proofs ADD COLUMN forms_groups INTEGER NOT NULL DEFAULT 1;
DROP INDEX proved_copies;
CREATE INDEX proved_copies ON proofs (a, b, relation, version, forms_groups) WHERE relation != 'none' AND forms_groups;
DROP TRIGGER copy_proved;
CREATE TRIGGER copy_proved AFTER INSERT ON proofs WHEN NEW.relation != 'none' AND NEW.forms_groups BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NEW.a), (NULL, 'links', NEW.b);
END;

-- How a trashed file related to the kept one (NULL if that is not known), and the blockers that a person overruled.
ALTER TABLE trash ADD COLUMN relation TEXT;
ALTER TABLE trash ADD COLUMN accepted TEXT NOT NULL DEFAULT '[]';
UPDATE trash SET relation = CASE
    WHEN content_id != kept_content_id THEN (
        SELECT relation FROM proofs WHERE a = min(content_id, kept_content_id) AND b = max(content_id, kept_content_id)
    )
    WHEN kept_path = (SELECT home FROM trash_moves WHERE trash_id = trash.id AND position = 0) THEN 'none'
    ELSE 'identical'
END;
CREATE INDEX trash_by_content ON trash (content_id);
CREATE INDEX trash_by_keeper ON trash (kept_content_id);
CREATE INDEX successors_by_successor ON successors (successor);

-- Drives that are mounted inside a library folder. The files of one that is offline are `away`.
CREATE TABLE drives (
    path BLOB PRIMARY KEY, folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    online INTEGER NOT NULL DEFAULT 1
);
ALTER TABLE files ADD COLUMN away INTEGER NOT NULL DEFAULT 0;
CREATE INDEX files_away ON files (path) WHERE away;
DROP VIEW live_files;
CREATE VIEW live_files AS SELECT files.* FROM files JOIN folders ON folders.id = folder_id WHERE online AND NOT away;
CREATE VIEW offline_files AS SELECT files.* FROM files JOIN folders ON folders.id = folder_id WHERE NOT online OR away;
CREATE TRIGGER drive_switched AFTER UPDATE OF online ON drives BEGIN
    INSERT INTO changes VALUES (NULL, 'files', NULL), (NULL, 'measures', NULL);
END;
CREATE TRIGGER file_returned AFTER UPDATE OF away ON files WHEN OLD.away AND NOT NEW.away BEGIN
    DELETE FROM nominated WHERE content_id = NEW.content_id;
    DELETE FROM neighbours WHERE content_id = NEW.content_id;
    INSERT INTO changes VALUES (NULL, 'files', NEW.content_id), (NULL, 'measures', NEW.content_id);
END;

-- Earlier formats recorded no drives. Until a folder is scanned again, this is a time not after its last scan.
ALTER TABLE folders ADD COLUMN drives_unknown_since_ns INTEGER;
UPDATE folders SET drives_unknown_since_ns = max(
    (SELECT strftime('%s', min(applied_at)) * 1000000000 FROM _sqlite_migrations),
    (
        SELECT coalesce(max(changed_ns), 0) FROM files
        WHERE folder_id = folders.id AND changed_ns / 1000000000 <= CAST(strftime('%s') AS INTEGER)
    )
);

-- Symbolic links to files, each with its final target.
CREATE TABLE links (
    path BLOB PRIMARY KEY, folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE, target BLOB NOT NULL
);
CREATE VIEW placed_links AS
    SELECT links.path, target, folders.online AND NOT EXISTS (
        SELECT 1 FROM drives WHERE NOT drives.online AND drives.path = substr(links.path, 1, length(drives.path))
        AND substr(links.path, length(drives.path) + 1, 1) IN (x'2f', x'5c')  -- a slash or a backslash
    ) AS online
    FROM links JOIN folders ON folders.id = folder_id;
CREATE TRIGGER link_added AFTER INSERT ON links BEGIN
    INSERT INTO changes SELECT NULL, 'links', content_id FROM files WHERE path = NEW.target;
END;
CREATE TRIGGER link_removed AFTER DELETE ON links BEGIN
    INSERT INTO changes SELECT NULL, 'links', content_id FROM files WHERE path = OLD.target;
END;

-- What a folder with a rule is recognised by after it has moved.
CREATE TABLE folder_signatures (
    path BLOB PRIMARY KEY, identity TEXT, samples TEXT NOT NULL, newest_file_id INTEGER NOT NULL
);

-- The cached sum of all verdicts follows this topic of the change log.
CREATE TRIGGER verdict_inserted AFTER INSERT ON verdicts BEGIN
    INSERT INTO changes VALUES (NULL, 'verdicts', NEW.a), (NULL, 'verdicts', NEW.b);
END;
CREATE TRIGGER verdict_updated AFTER UPDATE ON verdicts BEGIN
    INSERT INTO changes VALUES (NULL, 'verdicts', NEW.a), (NULL, 'verdicts', NEW.b);
END;
CREATE TRIGGER verdict_deleted AFTER DELETE ON verdicts BEGIN
    INSERT INTO changes VALUES (NULL, 'verdicts', OLD.a), (NULL, 'verdicts', OLD.b);
END;
