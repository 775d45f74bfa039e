"""A file or bytes, read into documents and passages."""
