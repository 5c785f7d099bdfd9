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

-- A run has a row here until it has a body. One that ends with no result keeps it.
CREATE TABLE live_runs (
    run         INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    run_order   TEXT NOT NULL, -- an Order, as JSON
    progress    TEXT NOT NULL, -- a Progress, as JSON
    cancel      INTEGER NOT NULL DEFAULT 0,
    unsandboxed INTEGER        -- the answer to whether it may go on with no sandbox
) STRICT;

CREATE TABLE live_tests (
    number INTEGER PRIMARY KEY,
    run    INTEGER NOT NULL REFERENCES live_runs ON DELETE CASCADE,
    result TEXT NOT NULL -- a TestResult, as JSON
) STRICT;

CREATE INDEX live_tests_by_run ON live_tests (run);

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
