ALTER TABLE runs ADD COLUMN pr TEXT GENERATED ALWAYS AS (summary ->> 'pr');
ALTER TABLE runs ADD COLUMN dot TEXT GENERATED ALWAYS AS (summary ->> 'dotId');
CREATE INDEX runs_by_pr ON runs (pr, started);
CREATE INDEX runs_by_dot ON runs (dot, started);

CREATE TABLE dots (
    number   INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    body     TEXT NOT NULL,             -- a Dot, as JSON
    problems TEXT NOT NULL DEFAULT '[]' -- a list of Errors, as JSON
) STRICT;

-- Where each branch stood when its dot last dealt with it.
CREATE TABLE branches (
    dot  TEXT NOT NULL REFERENCES dots (id) ON DELETE CASCADE,
    repo TEXT NOT NULL,
    name TEXT NOT NULL,
    head TEXT NOT NULL,
    PRIMARY KEY (dot, repo, name)
) STRICT, WITHOUT ROWID;

-- An entry stays until its run has ended and its drafts are stored.
CREATE TABLE queue (
    number INTEGER PRIMARY KEY,
    run    TEXT NOT NULL UNIQUE,
    body   TEXT NOT NULL -- a QueueEntry, as JSON
) STRICT;

-- Drafts, marks and decisions outlive their runs and their dots.
CREATE TABLE drafts (
    number INTEGER PRIMARY KEY,
    id     TEXT NOT NULL UNIQUE,
    repo   TEXT NOT NULL,
    dot    TEXT,
    kind   TEXT NOT NULL,
    state  TEXT NOT NULL,
    words  TEXT NOT NULL, -- what a search looks in, in lower case
    body   TEXT NOT NULL  -- a Draft, as JSON
) STRICT;

CREATE INDEX drafts_by_repo ON drafts (repo);
CREATE INDEX drafts_by_state ON drafts (state, dot);

CREATE TABLE marks (
    number INTEGER PRIMARY KEY,
    pr     TEXT NOT NULL,
    body   TEXT NOT NULL -- a Mark, as JSON
) STRICT;

CREATE INDEX marks_by_pr ON marks (pr);

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    draft  TEXT,
    body   TEXT NOT NULL -- a Decision, as JSON
) STRICT;

CREATE INDEX decisions_by_draft ON decisions (draft);

CREATE TABLE notices (
    number INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL, -- seconds since 1970
    title  TEXT NOT NULL,
    body   TEXT NOT NULL
) STRICT;
