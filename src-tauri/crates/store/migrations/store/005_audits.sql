CREATE TABLE audits (
    number  INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    summary TEXT NOT NULL, -- an AuditSummary, as JSON
    body    TEXT NOT NULL  -- an Audit, as JSON
) STRICT;

-- What people did with a finding. It holds for each audit of the repo, and outlives them.
CREATE TABLE audit_notes (
    repo TEXT NOT NULL,
    key  TEXT NOT NULL,
    body TEXT NOT NULL, -- a FindingNote, as JSON
    PRIMARY KEY (repo, key)
) STRICT, WITHOUT ROWID;
