-- What was judged. Nothing here depends on the catalogue, so it outlives its video.
CREATE TABLE snapshots (
    id TEXT PRIMARY KEY,
    video TEXT NOT NULL,
    description BLOB NOT NULL,  -- a packed `model.VideoObject`
    stands_for TEXT NOT NULL,  -- its own ID, or that of the track that took its place; that has a row too
    model TEXT,
    vector BLOB
);
CREATE INDEX snapshots_by_video ON snapshots (video);
CREATE INDEX snapshots_by_successor ON snapshots (stands_for);

-- A vote keeps the ID under which it was cast, so it is the same vote in every library.
CREATE TABLE votes (
    keyword TEXT NOT NULL,
    object TEXT NOT NULL,  -- has a snapshot, unless the vote is withdrawn
    name TEXT NOT NULL,
    machine TEXT NOT NULL,
    verdict TEXT NOT NULL,
    color TEXT NOT NULL,
    shape TEXT NOT NULL,
    texture TEXT NOT NULL,
    time INTEGER NOT NULL,  -- microseconds since 1970
    PRIMARY KEY (keyword, object, name, machine)
) WITHOUT ROWID;
CREATE INDEX votes_by_object ON votes (object);
