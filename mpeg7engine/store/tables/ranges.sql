-- The library's own ranges for the ontology's words. Without a row it uses the shipped ones.
CREATE TABLE ranges (
    one INTEGER PRIMARY KEY CHECK (one = 1),
    ranges BLOB NOT NULL  -- a packed `ontology.ranges.Ranges`
);
