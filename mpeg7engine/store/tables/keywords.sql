-- A starter keyword has no row until it is redefined, renamed or deleted.
CREATE TABLE keywords (
    key TEXT PRIMARY KEY,  -- the name in its folded form
    name TEXT NOT NULL,
    definition TEXT  -- NULL once it is gone
);

-- Former names, so that an export made before a renaming still finds its keyword.
CREATE TABLE renamings (
    key TEXT NOT NULL,
    successor TEXT NOT NULL,  -- the name that the keyword has now
    time INTEGER NOT NULL  -- microseconds since 1970
);
