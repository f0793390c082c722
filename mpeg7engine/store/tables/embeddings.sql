-- The one model that made every vector. Without a row, nothing is embedded.
CREATE TABLE embedder (
    one INTEGER PRIMARY KEY CHECK (one = 1),
    description BLOB NOT NULL  -- a packed `semantic.space.Space`
);

-- Keyed by the object's ID, which covers its description. So a vector stays when its video is stored again
-- with the same objects, as after the file has moved. A shot's ID stands for its whole keyframe.
CREATE TABLE embeddings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    object TEXT NOT NULL UNIQUE,
    video TEXT NOT NULL,
    vector BLOB NOT NULL  -- little-endian float16
);
CREATE INDEX embeddings_by_video ON embeddings (video);

-- A video's change is noted once its objects are in place: the vectors of those that did not return go then.
CREATE TRIGGER embeddings_follow_videos AFTER INSERT ON changes WHEN new.topic = 'video' BEGIN
    DELETE FROM embeddings
    WHERE video = new.key
    AND NOT EXISTS (SELECT 1 FROM objects WHERE objects.id = embeddings.object)
    AND NOT EXISTS (SELECT 1 FROM shots WHERE shots.id = embeddings.object);
END;
