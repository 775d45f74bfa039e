"""A draft as a Word document with a comment on each checked sentence. One that is Word already keeps its layout."""

import copy
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile

import docx
from docx.document import Document
from docx.opc.exceptions import PackageNotFoundError
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from ingest.document import Document as Draft
from workstation.core.errors import WorkstationError
from workstation.report.exports.marking import blocks_of
from workstation.report.exports.word import NOT_IN_XML
from workstation.report.margin import heading, remarks
from workstation.research.checking import Check
from workstation.text.words import plain_words

AUTHOR = "Workstation"


def render(path: Path, draft: Draft, checks: Sequence[Check]) -> bytes:
    document = _open(path) if path.suffix.lower() == ".docx" else _set(draft, checks)
    paragraphs = [Paragraph(one, document) for one in document.element.body.iter(qn("w:p"))]
    texts = [_letters("".join(run.text for run in _runs(one))) for one in paragraphs]
    at = (0, 0)
    for check in checks:
        written = draft.text[slice(*check.span)] if check.span else check.claim
        n, start, end = _find(written, paragraphs, texts, at)
        at = n, end
        lines = (heading(check), *("    " * depth + line for depth, line in remarks(check)))
        runs = _between(paragraphs[n], start, end) or [paragraphs[n].add_run()]
        document.add_comment(runs, NOT_IN_XML.sub("", "\n".join(lines)), author=AUTHOR, initials="W")
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _open(path: Path) -> Document:
    try:
        return docx.Document(str(path))
    except (PackageNotFoundError, BadZipFile, KeyError, ValueError) as error:
        fix = "Save it from Word as an ordinary .docx, or write the findings as .html."
        raise WorkstationError(f"Comments cannot be added to {path}: {error}.", fix) from error


def _set(draft: Draft, checks: Sequence[Check]) -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for block in blocks_of(draft, checks):
        document.add_paragraph(NOT_IN_XML.sub("", block.text), "Heading 1" if block.is_heading else None)
    return document


def _find(
    written: str, paragraphs: Sequence[Paragraph], texts: Sequence[str], after: tuple[int, int]
) -> tuple[int, int, int]:
    """A paragraph, and the sentence's first and last letter there. A row, say, gets the paragraph most like it."""
    wanted = _letters(written)
    for n in (*range(after[0], len(texts)), *range(after[0] + 1)):
        start = texts[n].find(wanted, after[1] if n == after[0] else 0)
        if start >= 0:
            return n, start, start + len(wanted)
    words = set(plain_words(written))
    n = max(range(len(texts)), key=lambda n: len(words & set(plain_words(paragraphs[n].text))))
    return n, 0, len(texts[n])


def _between(paragraph: Paragraph, start: int, end: int) -> list[Run]:
    """The runs that hold these letters, cut to fit."""
    for edge in (start, end):
        for run, first, last in list(_placed(paragraph)):
            letters = [n for n, char in enumerate(run.text) if char.isalnum()]
            # Setting its text would drop anything else in a run, such as a picture or a footnote's mark.
            is_plain = all(child.tag in (qn("w:rPr"), qn("w:t")) for child in run.element)
            if is_plain and (first <= edge < last if edge == start else first < edge < last):
                cut = letters[edge - first] if edge == start else letters[edge - first - 1] + 1
                if cut:
                    rest = Run(copy.deepcopy(run.element), paragraph)
                    run.element.addnext(rest.element)
                    run.text, rest.text = run.text[:cut], run.text[cut:]
    return [run for run, first, last in _placed(paragraph) if first < end and start < last]


def _placed(paragraph: Paragraph) -> Iterator[tuple[Run, int, int]]:
    first = 0
    for run in _runs(paragraph):
        yield run, first, (first := first + len(_letters(run.text)))


def _runs(paragraph: Paragraph) -> list[Run]:
    """With those in links and tracked insertions, which python-docx leaves out."""
    return [Run(one, paragraph) for one in paragraph._p.xpath("./w:r | ./*/w:r | ./w:sdt/w:sdtContent/w:r")]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
