"""One module a format, behind the table in `registry`."""
