"""From a span reader's logits to the spans that it means."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from workstation.core.scorers import Span

SPANS_A_TEXT = 3
# The limit with which SQuAD readers are scored.
MAX_SPAN_TOKENS = 30
# Enough that three remain once those that overlap are dropped.
_CANDIDATES = 400


def best_spans(text: str, windows: Iterable[tuple[Encoding, NDArray[np.float32]]]) -> list[Span]:
    """The best spans that do not overlap, over all the windows of one text."""
    candidates = [span for tokens, logits in windows for span in _window_spans(text, tokens, logits)]
    return list(_apart(sorted(candidates, key=lambda span: -span.margin)))


def _window_spans(text: str, tokens: Encoding, logits: NDArray[np.float32]) -> Iterator[Span]:
    inside = [index for index, sequence in enumerate(tokens.sequence_ids) if sequence == 1]
    offsets = tokens.offsets
    # The first token stands for "no answer".
    margins = logits[inside, 0][:, None] + logits[inside, 1][None, :] - logits[0].sum()
    firsts, lasts = np.triu_indices(len(inside))
    short = lasts - firsts < MAX_SPAN_TOKENS
    firsts, lasts = firsts[short], lasts[short]
    best = np.argsort(-margins[firsts, lasts], kind="stable")[:_CANDIDATES]
    spans = (
        Span(*_whole_words(text, offsets[inside[first]][0], offsets[inside[last]][1]), float(margins[first, last]))
        for first, last in zip(firsts[best], lasts[best], strict=True)
    )
    return _apart(span for span in spans if span.start < span.end)


def _apart(best_first: Iterable[Span]) -> Iterator[Span]:
    kept: list[Span] = []
    for span in best_first:
        if all(span.end <= other.start or other.end <= span.start for other in kept):
            kept.append(span)
            yield span
            if len(kept) == SPANS_A_TEXT:
                return


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """A token may be a piece of a word or a number, and "204" is a wrong reading of "1,204"."""
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    if start == end:
        return start, end
    while _joined(text, start):
        start -= 1
    while _joined(text, end):
        end += 1
    return start, end


def _joined(text: str, at: int) -> bool:
    """Whether the characters before and after position `at` belong to one word or one number."""
    if not 0 < at < len(text):
        return False
    before, after = text[at - 1], text[at]
    if before in ".,":
        return after.isdigit() and text[max(0, at - 2) : at - 1].isdigit()
    if after in ".,":
        return before.isdigit() and text[at + 1 : at + 2].isdigit()
    # Scripts without capitals include those that put no space between words.
    return (before.isdigit() and after.isdigit()) or all(c.lower() != c.upper() for c in (before, after))
