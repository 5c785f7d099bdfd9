-- Never a secret.
CREATE TABLE tracker_connections (
    number INTEGER PRIMARY KEY,
    url    TEXT NOT NULL UNIQUE,
    body   TEXT NOT NULL -- a TrackerConnection, as JSON
) STRICT;

-- A rate limit holds for each process, and after a restart.
CREATE TABLE tracker_limits (
    server TEXT PRIMARY KEY,
    until  INTEGER NOT NULL -- milliseconds since 1970
) STRICT, WITHOUT ROWID;
