"""SQLite, which is the truth, and the column files derived from it. Only this package writes SQL."""
