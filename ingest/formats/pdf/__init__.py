"""PDF: lines with their positions, then columns, tables and paragraphs."""
