"""The kinds of file that may be handed to a viewer, or linked to, because opening one runs nothing."""

# Left out on purpose: code; HTML and SVG (scripts); doc, xls, ppt, rtf and the *m formats (macros, embedded objects).
VIEWABLE = frozenset(
    {".pdf", ".txt", ".md", ".markdown", ".rst", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub"}
    | {".csv", ".tsv", ".eml", ".msg", ".png", ".jpg", ".jpeg", ".tif", ".tiff"}
)
