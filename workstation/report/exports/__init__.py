"""A finished run as a file: Markdown, HTML, Word, JSON or BibTeX."""
