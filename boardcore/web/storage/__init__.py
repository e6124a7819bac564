"""The SQLite file that keeps the tables."""
