-- Who may use the web app: one token for each user, of which only the SHA-256 digest is kept.
CREATE TABLE tokens (
    user TEXT PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    issued INTEGER NOT NULL  -- microseconds since 1970
);
