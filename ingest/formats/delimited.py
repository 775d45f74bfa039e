"""CSV and TSV, with whichever separator the exporting program chose."""

import csv
import io
import re
from collections import Counter

from ingest.blocks import Parsed, Source
from ingest.document import Place, Unreadable
from ingest.formats.grid import sheet_blocks

# In a tie the earlier wins: commas stand inside the cells of other files far more often than the reverse.
_SEPARATORS = "\t;|,"
_SAMPLE_CHARACTERS = 65536


def read(source: Source) -> Parsed:
    text = source.text().replace("\x00", "")
    # As copied from a chat or a wiki. The blank line keeps the rows' numbers.
    text = re.sub(r"\A```\w*(\n.*\n)```\s*\Z", r"\1", text, flags=re.S)
    if hint := re.match(r'"?sep=(.)"?[;,\t]*\n', text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text[:_SAMPLE_CHARACTERS], candidate))
    rows = _rows(text, separator)
    _check_quotes(text, rows, separator)
    return Parsed(sheet_blocks(rows, Place(row=1)), warnings=_overflow(rows))


def _rows(text: str, separator: str, strict: bool = False) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict))


def _regularity(sample: str, separator: str) -> float:
    """The share of rows that have the usual number of cells, if that is more than one."""
    widths = [len(row) for row in _rows(sample, separator) if any(row)]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    if not usual:
        return 0.01 if separator == _SEPARATORS[0] else 0
    # A separator that the first rows lack, such as a decimal comma under a one-word header, is data.
    if separator == "," and widths[0] == 1 and usual[0][0] == 2 and re.search(r"\A[^\n,]*\n-?\d+,\d+\n", sample):
        return 0
    return usual[0][1] / len(widths)


def _check_quotes(text: str, rows: list[list[str]], separator: str) -> None:
    """A quotation mark that is never closed would swallow the rows after it."""
    for number, row in enumerate(rows, 1):
        if any("\n" in cell and separator in cell for cell in row):
            try:
                _rows(text, separator, strict=True)
            except csv.Error as error:
                raise Unreadable(f"has a quotation mark that is not closed, near row {number}; close it") from error
            return


def _overflow(rows: list[list[str]]) -> tuple[str, ...]:
    if not (widths := Counter(len(row) for row in rows if len(row) > 1)):
        return ()
    usual = widths.most_common(1)[0][0]
    longer = [str(number) for number, row in enumerate(rows, 1) if any(cell.strip() for cell in row[usual:])]
    listed = ", ".join(longer[:5]) + (", …" if len(longer) > 5 else "")
    return (f"row {listed} has more cells than the others, which may be under the wrong headers",) if longer else ()
