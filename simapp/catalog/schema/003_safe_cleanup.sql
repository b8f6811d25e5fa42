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
