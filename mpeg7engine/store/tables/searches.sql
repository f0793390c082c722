-- Each user's searches by example. A search is a packed `rank.searches.Search`.
CREATE TABLE searches (
    user TEXT NOT NULL,
    key TEXT NOT NULL,  -- the name in its folded form
    search BLOB NOT NULL,
    PRIMARY KEY (user, key)
);

-- The pictures that were brought as examples, as small JPEGs.
CREATE TABLE search_pictures (
    user TEXT NOT NULL,
    key TEXT NOT NULL,
    object TEXT NOT NULL,
    thumbnail BLOB NOT NULL,
    PRIMARY KEY (user, key, object),
    FOREIGN KEY (user, key) REFERENCES searches ON DELETE CASCADE
);
