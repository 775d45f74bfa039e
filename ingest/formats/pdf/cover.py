"""The title that a PDF's first page shows."""

import re
from collections.abc import Sequence

from ingest.blocks import Block, Heading, Table
from ingest.dates import find_dates
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.spans import row_text

_FORM = re.compile(r"^form\s+(\d{1,2}-[A-Z]{1,2}(?:/A)?)\s*$", re.I | re.M)
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?registrant", re.I)
_PERIOD = re.compile(r"(?:(fiscal year|quarterly period|year) ended|date of report)", re.I)


def filing_title(page: Page) -> tuple[str, str | None]:
    """The company, form and period of a securities filing, whose largest words are only the regulator's name."""
    lines = [row_text(row) for row in page.rows]
    text = "\n".join(lines)
    form = _FORM.search(text)
    named = next((at for at, line in enumerate(lines) if _REGISTRANT.search(line)), 0)
    if not form or not named:
        return "", None
    company = _REGISTRANT.split(lines[named])[0].strip() or lines[named - 1]
    if re.search(r"commission|file n|\d{4}", company, re.I):
        company = ""  # the name is a logo
    title = f"{company} Form {form[1].upper()}".strip()
    period = _PERIOD.search(text)
    after = " ".join(text[period.end() : period.end() + 90].split()) if period else ""
    date = next((date for date in find_dates(after) if len(date.iso) > 4), None)
    if not period or not date:
        return title, None
    lead = f"for the {period[1].lower()} ended" if period[1] else "dated"
    return f"{title} {lead} {after[date.start : date.end].title()}", date.iso


def largest_heading(blocks: Sequence[Block], page: Page) -> str:
    """If it is near the top, and no other heading on the page is as large."""
    opening = [block for block in blocks[:6] if not isinstance(block, Table) and block.at.page == page.number]
    sizes = {row[0].text: row[0].size for row in reversed(page.rows)}

    def size(heading: Heading) -> int:
        return round(
            max((size for text, size in sizes.items() if heading.text.startswith(text.rstrip("\ufffe"))), default=0)
        )

    best = max((block for block in opening if isinstance(block, Heading)), key=size, default=None)
    others = [size(b) for b in blocks[:60] if isinstance(b, Heading) and b is not best and b.at.page == page.number]
    return best.text if best and (best is opening[0] or size(best) > max(others, default=0)) else ""
