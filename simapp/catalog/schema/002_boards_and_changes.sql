CREATE TABLE boards (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
CREATE TABLE board_pictures (
    board_id INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
    content_id INTEGER NOT NULL REFERENCES contents, position INTEGER NOT NULL,
    PRIMARY KEY (board_id, content_id)
) WITHOUT ROWID;
-- What stands for a content once it has left the library: its keeper, or itself with other metadata.
CREATE TABLE successors (
    content_id INTEGER PRIMARY KEY REFERENCES contents, successor INTEGER NOT NULL REFERENCES contents
);
CREATE TRIGGER keeper_succeeds AFTER UPDATE OF state ON trash
WHEN NEW.state = 'trashed' AND NEW.content_id != NEW.kept_content_id BEGIN
    REPLACE INTO successors VALUES (NEW.content_id, NEW.kept_content_id);
END;

CREATE TABLE traits (content_id INTEGER PRIMARY KEY REFERENCES contents, palette BLOB NOT NULL, flaws INTEGER NOT NULL);
CREATE TABLE neighbours (
    content_id INTEGER NOT NULL REFERENCES contents, head TEXT NOT NULL, nearest BLOB NOT NULL,
    PRIMARY KEY (content_id, head)
);
CREATE INDEX nominated_by_content ON nominated (content_id);
CREATE INDEX proved_copies ON proofs (a, b, relation) WHERE relation != 'none';

ALTER TABLE folders ADD COLUMN files INTEGER NOT NULL DEFAULT 0;
UPDATE folders SET files = (SELECT count(*) FROM files WHERE folder_id = folders.id);

-- The latest changes, which whatever is held in memory follows. No content stands for all of them.
DELETE FROM settings WHERE name LIKE 'generation:%';
CREATE TABLE changes (id INTEGER PRIMARY KEY, topic TEXT NOT NULL, content_id INTEGER);
CREATE TRIGGER changes_trimmed AFTER INSERT ON changes WHEN NEW.id % 1000 = 0 BEGIN
    DELETE FROM changes WHERE id < NEW.id - 50000;
END;

CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    UPDATE folders SET files = files + 1 WHERE id = NEW.folder_id;
    INSERT INTO changes VALUES (NULL, 'files', NEW.content_id);
END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
    UPDATE folders SET files = files - 1 WHERE id = OLD.folder_id;
    INSERT INTO changes VALUES (NULL, 'files', OLD.content_id);
END;
CREATE TRIGGER file_moved AFTER UPDATE OF folder_id, path ON files BEGIN
    UPDATE folders SET files = files - 1 WHERE id = OLD.folder_id;
    UPDATE folders SET files = files + 1 WHERE id = NEW.folder_id;
    INSERT INTO changes VALUES (NULL, 'files', NEW.content_id);
END;
CREATE TRIGGER folder_switched AFTER UPDATE OF online ON folders BEGIN
    INSERT INTO changes VALUES (NULL, 'files', NULL), (NULL, 'measures', NULL);
END;

-- What came while a picture was away was never compared with it, so its candidates are looked for again.
CREATE TRIGGER content_returned AFTER INSERT ON files
WHEN NOT EXISTS (SELECT 1 FROM live_files WHERE content_id = NEW.content_id AND id != NEW.id) BEGIN
    DELETE FROM nominated WHERE content_id = NEW.content_id;
    DELETE FROM neighbours WHERE content_id = NEW.content_id;
END;
CREATE TRIGGER folder_returned AFTER UPDATE OF online ON folders WHEN NEW.online BEGIN
    DELETE FROM nominated WHERE content_id IN (SELECT content_id FROM files WHERE folder_id = NEW.id);
    DELETE FROM neighbours WHERE content_id IN (SELECT content_id FROM files WHERE folder_id = NEW.id);
END;

CREATE TRIGGER features_added AFTER INSERT ON features BEGIN
    INSERT INTO changes VALUES (NULL, 'measures', NEW.content_id);
END;
CREATE TRIGGER traits_added AFTER INSERT ON traits BEGIN
    INSERT INTO changes VALUES (NULL, 'measures', NEW.content_id);
END;
CREATE TRIGGER nomination_added AFTER INSERT ON nominated BEGIN
    INSERT INTO changes VALUES (NULL, 'nominations', NEW.content_id);
END;
CREATE TRIGGER nomination_removed AFTER DELETE ON nominated BEGIN
    INSERT INTO changes VALUES (NULL, 'nominations', OLD.content_id);
END;

CREATE TRIGGER copy_proved AFTER INSERT ON proofs WHEN NEW.relation != 'none' BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NEW.a), (NULL, 'links', NEW.b);
END;
CREATE TRIGGER verdict_added AFTER INSERT ON verdicts BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NEW.a), (NULL, 'links', NEW.b);
END;
CREATE TRIGGER verdict_removed AFTER DELETE ON verdicts BEGIN
    INSERT INTO changes VALUES (NULL, 'links', OLD.a), (NULL, 'links', OLD.b);
END;
CREATE TRIGGER keeper_chosen AFTER INSERT ON chosen_keepers BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NEW.content_id);
END;
CREATE TRIGGER rule_added AFTER INSERT ON folder_rules BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NULL);
END;
CREATE TRIGGER rule_removed AFTER DELETE ON folder_rules BEGIN
    INSERT INTO changes VALUES (NULL, 'links', NULL);
END;
