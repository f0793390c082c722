-- What changed, in order, so that each cache can catch up instead of starting again.
CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    topic TEXT NOT NULL,
    key TEXT NOT NULL,
    nonce INTEGER NOT NULL DEFAULT (random())  -- tells this history from that of a restored backup
);
CREATE INDEX changes_by_topic ON changes (topic, number);

-- Each description is a packed value of `model`. Numbers rise in order of entry and are never used again.
CREATE TABLE videos (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    path BLOB NOT NULL,  -- as the file system spells it, which need not be UTF-8
    description BLOB NOT NULL,
    size INTEGER,  -- of the media when it was linked; NULL while it is not
    modified INTEGER
);
CREATE INDEX videos_by_path ON videos (path);

CREATE TABLE shots (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
    description BLOB NOT NULL  -- without its objects
);
CREATE INDEX shots_by_video ON shots (video);

CREATE TABLE objects (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    shot INTEGER NOT NULL REFERENCES shots ON DELETE CASCADE,
    description BLOB NOT NULL
);
CREATE INDEX objects_by_shot ON objects (shot);

-- Packed values of `pictures`.
CREATE TABLE shot_pictures (
    shot INTEGER PRIMARY KEY REFERENCES shots ON DELETE CASCADE,
    pictures BLOB NOT NULL  -- without those of its objects
);

CREATE TABLE object_pictures (
    object INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    pictures BLOB NOT NULL
);
