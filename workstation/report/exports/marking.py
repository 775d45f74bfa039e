"""A draft's text cut into paragraphs, and each of those at the sentences that were checked."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.document import Document as Draft
from workstation.core.plain import one_line
from workstation.research.checking import Check


@dataclass(frozen=True, slots=True)
class Block:
    pieces: tuple[tuple[str, Check | None], ...]
    is_heading: bool

    @property
    def text(self) -> str:
        return "".join(words for words, _ in self.pieces)


def blocks_of(draft: Draft, checks: Sequence[Check]) -> Iterator[Block]:
    headings = {draft.meta.title, *(name for passage in draft.passages for name in passage.place.headings)}
    waiting = deque(sorted(((check.span, check) for check in checks if check.span), key=lambda one: one[0]))
    pieces: list[tuple[str, Check | None]] = []
    done = 0
    for line in re.finditer(r".+", draft.text):
        done = max(done, line.start())
        while waiting and waiting[0][0][0] < line.end():
            (start, end), check = waiting.popleft()
            pieces += [(_plain(draft.text[done:start]), None), (_plain(draft.text[start:end]), check)]
            done = end
        # A sentence may run on into the next line.
        if done <= line.end():
            pieces.append((_plain(draft.text[done : line.end()]), None))
            yield Block(tuple(one for one in pieces if one[0]), len(pieces) == 1 and line[0] in headings)
            pieces = []


def _plain(text: str) -> str:
    """On one line, with the spaces at its ends."""
    return one_line(f"|{text}|")[1:-1]
