"""The title that a PDF's first page shows."""

import re
from collections import Counter
from collections.abc import Sequence

from ingest.blocks import Block, Heading, Table
from ingest.dates import find_dates
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.spans import row_text

_FORM = re.compile(r"^form\s+(\d{1,2}-[A-Z]{1,2}(?:/A)?)\s*$", re.I | re.M)
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?registrant", re.I)
_REGULATOR = re.compile(r"securities\s+and\s+exchange\s+commission", re.I)
_COMPANY = re.compile(
    r"\b(?!The Company|Our )(?:[A-Z\d][\w&.-]*,? ){1,5}(?:Company|Corporation|Incorporated|Inc\.|Corp\.|Ltd\.|Plc)"
)
# A printed annual report puts a page or two before the form's own cover.
_COVER_PAGES = 3
_PERIOD = re.compile(r"(?:(fiscal year|quarterly period|year) ended|date of report)", re.I)


def filing_title(pages: Sequence[Page]) -> tuple[str, str | None]:
    """The company, form and period of a securities filing, whose largest words are only the regulator's name."""
    texts = ["\n".join(map(row_text, page.rows)) for page in pages[: 2 * _COVER_PAGES]]
    for page, text in zip(pages[:_COVER_PAGES], texts, strict=False):
        if (form := _FORM.search(text)) and _REGULATOR.search(text):
            title = f"{_company(page, texts)} Form {form[1].upper()}".strip()
            period = _PERIOD.search(text)
            after = " ".join(text[period.end() : period.end() + 90].split()) if period else ""
            date = next((date for date in find_dates(after) if len(date.iso) > 4), None)
            if not period or not date:
                return title, None
            lead = f"for the {period[1].lower()} ended" if period[1] else "dated"
            return f"{title} {lead} {after[date.start : date.end].title()}", date.iso
    return "", None


def _company(cover: Page, texts: list[str]) -> str:
    lines = [row_text(row) for row in cover.rows]
    labelled = [lines[at - 1] for at, line in enumerate(lines) if at and _REGISTRANT.match(line)]
    shown = [line for line in lines if _COMPANY.fullmatch(line.title())]
    # Where the cover has only a logo, the company is the one that the next pages name most.
    named = [name for name, _ in Counter(_COMPANY.findall(" ".join(texts))).most_common(1)]
    return next((name for name in (*labelled, *shown, *named) if not re.search(r"commission|\d{4}", name, re.I)), "")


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
