"""A document's title, authors and date: from its text first, then its stored properties, then its name."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from ingest.blocks import Block, Heading, Paragraph, Parsed
from ingest.dates import MONTHS, FoundDate, find_dates, first_date
from ingest.decode import one_line
from ingest.document import DateSource, Metadata

_TITLE_FIELDS = ("title", "subject", "betreff", "objet", "asunto", "re")
_AUTHOR_FIELDS = ("author", "authors", "from", "by", "prepared by", "written by", "von")
_DATE_FIELDS = (
    *("effective", "effective date", "effective from", "date", "datum", "fecha", "issued", "issue date"),
    *("date of issue", "published", "sent", "updated", "last updated", "revised", "created", "approved"),
)
# What programs store when nobody has typed anything.
_NO_TITLE = re.compile(
    r"untitled.*|(?:word )?document ?\d*|(?:powerpoint )?presentation ?\d*|slide \d+|microsoft \w+ - .*|\(?anonymous\)?"
    r"|unknown|title|.*\.(?:docx?|pdf|xlsx?|pptx?|rtf|indd|qxd|dvi|tex|html?)|[\W\d_]*",
    re.I,
)
_STAMP = re.compile(r"for immediate release|(?:strictly |private and )?confidential|draft|(?:table of )?contents", re.I)
_NO_AUTHOR = re.compile(
    r"python-\w+|openpyxl|\(?anonymous\)?|unknown|admin\w*|(?:microsoft office |windows )?user|owner|author|[\W\d_]*",
    re.I,
)
_LONGEST_TITLE = 160
# The title, the date and the byline stand within this many lines of the top, even under a letterhead.
_OPENING_LINES = 14
# A dateline is a short line, or a label and a date; a date in a longer sentence is about something else.
_DATELINE_WORDS = 14
_DATE_LABEL = re.compile(
    r"\b(?:(?P<force>effective|takes? effect|with effect|in force|valid from|applies from|gültig ab)"
    r"|dated?|issued?|published|posted|updated|revised|reviewed|approved|adopted|signed|written|prepared|made|held|stand)"
    r"(?: (?:on|from|as of|date|of issue|in|by [\w ]{1,30}?))*[:,]? *(?:\w+day,? )?(?:the )?$",
    re.I,
)
_OTHER_DATE = re.compile(
    r"\b(?:next review\w*|review (?:due|date|by)|due|until|expir\w+|supersed\w+|replac\w+|deadline|born|before|since)"
    r"\b[^.;|]{0,45}$",
    re.I,
)
_NAME = r"[A-ZÀ-Þ][\w.'’-]+(?: (?:(?:van|von|de|der|da|di) )*[A-ZÀ-Þ][\w'’-]*\.?){1,2}"
_BYLINE = re.compile(
    rf"(?:^By|^From:|\b(?i:(?:written|written up|prepared|compiled) by|authors?:)) ({_NAME}(?:(?:,| and| &) {_NAME})*)"
)
_JOB = re.compile(r"\b(?:Director|Manager|Officer|Head|Chief|Engineer|Secretary|President|Team|Department|Lead)\b")
_DOI = re.compile(r"\b(?:doi:? ?|doi\.org/)(10\.\d{4,9}/[^\s\"<>]+)", re.I)
_WEEKDAY = re.compile(r"\s*(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*\.?,? (?:the )?)?")
_NEWS_DASH = re.compile(r"\)? ?(?:[–—]|--| - ) ?[A-Z]")
_SHORT_DATE = re.compile(r"(?<![\w/.])(\d\d?/\d\d?/|\d\d\.\d\d\.)(\d\d)(?![\w/]|\.\d)")
_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(?!\d)")


def describe(parsed: Parsed, blocks: Sequence[Block], fields: dict[str, str], name: str, format: str) -> Metadata:
    stem = one_line(PurePath(name).stem)
    opening = _opening_lines(blocks)
    date, date_source = _date(parsed, fields, opening, stem)
    doi = _DOI.search("\n".join(opening))
    return Metadata(
        title=_title(parsed, blocks, fields) or stem or "Untitled",
        format=format,
        authors=_authors(parsed, fields, opening),
        date=date,
        date_source=date_source,
        fields=fields,
        links=parsed.links,
        doi=fields.get("doi") or (doi[1].rstrip(".,;)") if doi else None),
    )


def _opening_lines(blocks: Sequence[Block]) -> list[str]:
    lines: list[str] = []
    for block in blocks[: 2 * _OPENING_LINES]:
        if isinstance(block, Heading) or (isinstance(block, Paragraph) and block.role in ("body", "header")):
            lines += filter(None, map(one_line, block.text[:2000].split("\n")))
    return lines[:_OPENING_LINES]


def _title(parsed: Parsed, blocks: Sequence[Block], fields: dict[str, str]) -> str:
    stored = one_line(parsed.stored_title)
    blocks = [block for block in blocks[:5] if not isinstance(block, Heading) or block.text]
    candidates = (
        parsed.title,
        *(fields.get(name, "") for name in _TITLE_FIELDS),
        next((block.text for block in blocks[:1] if isinstance(block, Heading)), ""),
        "" if _NO_TITLE.fullmatch(stored) else stored,
        next((block.text for block in blocks[:3] if isinstance(block, Heading) and block.level == 1), ""),
        _first_line(blocks),
    )
    titles = (title for title in map(one_line, candidates) if title and not _STAMP.fullmatch(title))
    return next(titles, "")[: 2 * _LONGEST_TITLE]


def _first_line(blocks: Sequence[Block]) -> str:
    if len(blocks) < 2 or not isinstance(first := blocks[0], Paragraph) or first.role != "body":
        return ""
    line = first.text.strip().split("\n")[0]
    return line if len(line) <= _LONGEST_TITLE and not line.endswith((".", ",", ":", ";", "…", "。")) else ""


def _authors(parsed: Parsed, fields: dict[str, str], opening: list[str]) -> tuple[str, ...]:
    written = next((fields[name] for name in _AUTHOR_FIELDS if fields.get(name)), None)
    written = written or next((found[1] for line in opening if (found := _BYLINE.search(line[:200]))), None)
    if written:
        return split_names(written)
    stored = (one_line(name) for name in parsed.stored_authors)
    return tuple(name for name in stored if not _NO_AUTHOR.fullmatch(name))


def split_names(written: str) -> tuple[str, ...]:
    """`Ana Ruiz <ana@example.org>, Li Wei and Tom Berg`. `Ruiz, Ana` is one name, and a job title is none."""
    bare = re.sub(r"<[^<>]*>|\([^()]*\)", "", written).strip() or written.strip("<> ")
    names: list[str] = []
    for group in re.split(r";| and | & ", bare):
        parts = [part.strip(' "') for part in group.split(",") if part.strip(' "')]
        if len(parts) == 2 and " " not in parts[0] and "@" not in parts[0] and not _JOB.search(parts[1]):
            parts = [", ".join(parts)]
        names += [part for index, part in enumerate(parts) if not (index and _JOB.search(part)) and part != "Jr."]
    return tuple(names)


def _date(
    parsed: Parsed, fields: dict[str, str], opening: list[str], stem: str
) -> tuple[str | None, DateSource | None]:
    for name in _DATE_FIELDS:
        if date := first_date(_with_full_years(fields.get(name, ""))):
            return date, "text"
    if date := parsed.date or _dateline(opening):
        return date, "text"
    if parsed.stored_date:
        return parsed.stored_date, "metadata"
    spelled = _with_full_years(_DATE_IN_NAME.sub(r"\1-\2-\3", stem).replace("_", " "))
    # A number in a name is more often a serial number than a year of long ago.
    dates = [date.iso for date in find_dates(spelled) if len(date.iso) > 4 or _is_recent_year(date, spelled)]
    return (max(dates, key=len), "name") if dates else (None, None)


def _is_recent_year(date: FoundDate, name: str) -> bool:
    return "1980" <= date.iso <= "2049" and name[date.start - 1 : date.start] != "0"


def _with_full_years(line: str) -> str:
    """In running text `25/9/24` may be a score or a part number; at the top of a document it is a date."""
    return _SHORT_DATE.sub(lambda found: f"{found[1]}{'20' if found[2] < '50' else '19'}{found[2]}", line)


def _spelled_out(date: FoundDate, line: str) -> FoundDate:
    """`03/04/2024` gives only its year, unless the line also names the month."""
    numbers = re.findall(r"\d+", line[date.start : date.end])
    if len(date.iso) == 4 and len(numbers) == 3:
        first, second = map(int, numbers[:2])
        named = {MONTHS.get(word) for word in re.findall(r"\w+", line[date.end : date.end + 30].lower())}
        if (first in named) != (second in named):
            month, day = (first, second) if first in named else (second, first)
            return FoundDate(date.start, date.end, f"{date.iso}-{month:02}-{day:02}")
    return date


def _dateline(opening: list[str]) -> str | None:
    """When it takes effect, else when it was written, else a date that stands nearly alone, if only in a title."""
    ranked: list[tuple[int, int, str]] = []
    for number, line in enumerate(map(_with_full_years, opening)):
        for date in find_dates(line[:300]):
            before = line[: date.start]
            date = _spelled_out(date, line)
            if date.end - date.start == 4 or _OTHER_DATE.search(before):
                continue
            label = _DATE_LABEL.search(before)
            words = len(line.split())
            sentence = re.split(r"(?<=[a-z\d])\. | [|·] ", before)[-1]
            alone = bool(_WEEKDAY.fullmatch(sentence)) and line[date.end : date.end + 1] in ("", ".", ",")
            # The place and date that open a news item: "Leeds, 3 May 2021 – The…"
            alone = alone or (
                date.start < 50 and bool(_NEWS_DASH.match(line, date.end)) and before.rstrip().endswith((",", "("))
            )
            own = len(sentence.split()) <= 5 or sentence.startswith("This ") or words <= _DATELINE_WORDS
            if label and own and (number < 5 or words <= 2 * _DATELINE_WORDS):
                ranked.append((0 if label["force"] else 1, number, date.iso))
            elif alone or (words <= _DATELINE_WORDS and (not line.endswith(".") or number < 3)):
                ranked.append((1 if alone and number < 3 else 2, number, date.iso))
    return min(ranked, key=lambda entry: entry[:2])[2] if ranked else None
