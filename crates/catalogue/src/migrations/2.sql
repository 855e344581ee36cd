-- The words of each entry, without case or accents. The triggers keep them in step, whoever writes.
CREATE VIRTUAL TABLE entry_words USING fts5 (
    name, apgcode, discoverer, note,
    content = entries, content_rowid = id, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO entry_words (entry_words) VALUES ('rebuild');

CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
    INSERT INTO entry_words (rowid, name, apgcode, discoverer, note)
    VALUES (new.id, new.name, new.apgcode, new.discoverer, new.note);
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
    INSERT INTO entry_words (entry_words, rowid, name, apgcode, discoverer, note)
    VALUES ('delete', old.id, old.name, old.apgcode, old.discoverer, old.note);
END;
CREATE TRIGGER entry_changed AFTER UPDATE ON entries BEGIN
    INSERT INTO entry_words (entry_words, rowid, name, apgcode, discoverer, note)
    VALUES ('delete', old.id, old.name, old.apgcode, old.discoverer, old.note);
    INSERT INTO entry_words (rowid, name, apgcode, discoverer, note)
    VALUES (new.id, new.name, new.apgcode, new.discoverer, new.note);
END;

-- Null for a soup with no symmetry.
ALTER TABLE entries ADD COLUMN soup_symmetry TEXT;

-- Two censuses of one rule and source never share a soup.
CREATE TABLE censuses (
    id     INTEGER PRIMARY KEY,
    rule   TEXT NOT NULL,
    source TEXT NOT NULL
) STRICT;
CREATE INDEX censuses_by_source ON censuses (rule, source);

-- The soups numbered from `start` up to, but not including, `stop`.
CREATE TABLE census_soups (
    census INTEGER NOT NULL REFERENCES censuses ON DELETE CASCADE,
    start  INTEGER NOT NULL,
    stop   INTEGER NOT NULL,
    PRIMARY KEY (census, start)
) STRICT, WITHOUT ROWID;

CREATE TABLE census_objects (
    census  INTEGER NOT NULL REFERENCES censuses ON DELETE CASCADE,
    apgcode TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (census, apgcode)
) STRICT, WITHOUT ROWID;
