-- A search now folds each entry's text as it reads it. This index knew only the accents of Latin letters.
DROP TRIGGER entry_added;
DROP TRIGGER entry_removed;
DROP TRIGGER entry_changed;
DROP TABLE entry_words;

-- 1 for a census that was sent to a server which takes no token.
ALTER TABLE censuses ADD COLUMN is_anonymous INTEGER NOT NULL DEFAULT 0;
