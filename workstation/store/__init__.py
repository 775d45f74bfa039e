"""The SQLite files and their migrations."""
