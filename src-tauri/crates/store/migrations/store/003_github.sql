-- What localdost remembers of GitHub: connections, polls, comments and checks. Never a secret.
CREATE TABLE github (
    number INTEGER PRIMARY KEY,
    kind   TEXT NOT NULL,
    key    TEXT NOT NULL,
    body   TEXT NOT NULL, -- a Record of that kind, as JSON
    at     INTEGER NOT NULL, -- when it was last written, in seconds since 1970
    UNIQUE (kind, key)
) STRICT;
