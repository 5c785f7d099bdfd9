CREATE TABLE entries (
    number INTEGER PRIMARY KEY, -- the lowest is the oldest
    key    BLOB NOT NULL UNIQUE,
    value  BLOB NOT NULL
) STRICT;
