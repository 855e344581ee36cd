CREATE TABLE entries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    rule         TEXT NOT NULL,
    apgcode      TEXT NOT NULL,
    kind         TEXT NOT NULL,
    period       INTEGER NOT NULL,
    dx           INTEGER NOT NULL,
    dy           INTEGER NOT NULL,
    population   INTEGER NOT NULL,
    name         TEXT NOT NULL,
    discoverer   TEXT NOT NULL,
    note         TEXT NOT NULL,
    date         TEXT NOT NULL,
    soup_seed    TEXT,
    soup_size    TEXT,
    soup_density REAL,
    UNIQUE (rule, apgcode)
) STRICT;

CREATE INDEX entries_by_rule ON entries (rule, kind, period);
CREATE INDEX entries_by_period ON entries (period);
CREATE INDEX entries_by_population ON entries (population);
