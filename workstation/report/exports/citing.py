"""What the exports share: a run's byline, a citation's words, and the link to its page."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from workstation.core.claims import Evidence
from workstation.core.plain import one_line
from workstation.core.viewable import VIEWABLE
from workstation.report.markdown import describe_source
from workstation.report.quoting import quotation
from workstation.runs.result import Line, Run, Source

_STATUS = {"answered": "Answered", "partial": "Partly answered", "not_found": "Not found"}


@dataclass(frozen=True, slots=True)
class Footnote:
    """Plain text."""

    quote: str
    """Empty where the line is itself that quotation."""
    reference: str
    link: str | None


def byline(run: Run) -> str:
    return " · ".join(filter(None, (_STATUS[run.status], run.started[:10], f"run {run.id}")))


def source_of(run: Run, evidence: Evidence) -> Source:
    """With the place of this very quotation, as an unpaged document is one source for all of its passages."""
    source = next(source for source in run.sources if source.holds(evidence.passage))
    return replace(source, place=str(evidence.place))


def as_a_whole(source: Source) -> Source:
    """For a list of references: the place of one passage would pass for that of all the quotations."""
    return replace(source, place=f"page {source.page}" if source.page else source.document.part or "")


def references(run: Run) -> list[Source]:
    return [as_a_whole(source) for source in run.sources if source.cited]


def footnotes(run: Run, line: Line) -> list[Footnote]:
    notes = []
    for evidence in line.evidence:
        source, words = source_of(run, evidence), one_line(quotation(evidence))
        is_repeat = line.quoted and words == one_line(line.text)
        notes.append(Footnote("" if is_repeat else words, describe_source(source), link_to(source)))
    return list(dict.fromkeys(notes))


def link_to(source: Source) -> str | None:
    """A web address, or a file that cannot run when it is opened. No character of it means anything in any export."""
    document = source.document
    page = f"#page={source.page}" if source.page and document.meta.format == "pdf" and not document.part else ""
    if address := web_address(document.url):
        return address if "#" in address else address + page
    path = Path(document.path or "")
    return path.as_uri() + page if path.is_absolute() and path.suffix.lower() in VIEWABLE else None


def web_address(url: str | None) -> str | None:
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    return quote(url, safe="%/:?#&=+,;@", errors="replace")
