-- The list of runs reads this table alone, so its rows stay small.
CREATE TABLE runs (
    number  INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    started REAL NOT NULL, -- seconds since 1970
    summary TEXT NOT NULL  -- a RunSummary, as JSON
) STRICT;

CREATE INDEX runs_by_start ON runs (started);

CREATE TABLE run_bodies (
    run  INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    body TEXT NOT NULL -- a Run, as JSON
) STRICT;

CREATE TABLE file_diffs (
    run   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path  TEXT NOT NULL,
    hunks TEXT NOT NULL, -- a list of Hunks, as JSON
    PRIMARY KEY (run, path)
) STRICT;

CREATE TABLE repos (
    number INTEGER PRIMARY KEY,
    path   TEXT NOT NULL UNIQUE
) STRICT;

-- One short row for each test, however often it has run.
CREATE TABLE test_history (
    repo    INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    test    TEXT NOT NULL,
    runs    INTEGER NOT NULL, -- how many bits of `flakes` count
    flakes  INTEGER NOT NULL, -- a bit for each recent run, the newest lowest: 1 when it was flaky
    last_on INTEGER NOT NULL, -- days since 1970
    PRIMARY KEY (repo, test)
) STRICT, WITHOUT ROWID;
