"""A draft as one HTML page, with the findings in its margin."""

import html
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from ingest.document import Document as Draft
from workstation.report.exports.marking import Block, blocks_of
from workstation.report.exports.page import whole_page
from workstation.report.margin import heading, remarks, tally
from workstation.research.checking import Check


def render(_: Path, draft: Draft, checks: Sequence[Check]) -> bytes:
    numbers = iter(range(1, len(checks) + 1))
    rows = [_row(block, numbers) for block in blocks_of(draft, checks) if block.text != draft.meta.title]
    style = files("workstation.report.exports").joinpath("margin.css").read_text(encoding="utf-8")
    return whole_page(draft.meta.title, tally(checks), rows, style)


def _row(block: Block, numbers: Iterator[int]) -> str:
    text, notes = [], []
    for words, check in block.pieces:
        if check is None:
            text.append(html.escape(words))
            continue
        n = next(numbers)
        text.append(f'<mark class="{check.verdict}">{html.escape(words)}</mark><sup><a href="#note-{n}">{n}</a></sup>')
        lines = "".join(f'<p class="depth-{depth}">{html.escape(line)}</p>' for depth, line in remarks(check))
        notes.append(f'<div id="note-{n}" class="{check.verdict}"><b>{n}. {heading(check)}</b>{lines}</div>')
    tag = "h2" if block.is_heading else "p"
    return f'<div class="row"><{tag} dir="auto">{"".join(text)}</{tag}><aside>{"".join(notes)}</aside></div>'
