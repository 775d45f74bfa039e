"""PDF: lines with their positions, then columns, tables and paragraphs.

PDFium takes the text: it is many times as fast as pypdf, and gives the positions. pypdf reads forms, and is the
fallback for a damaged file.
"""
