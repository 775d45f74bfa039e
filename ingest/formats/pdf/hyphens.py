"""A hyphen at a line's end: "inter-/national" loses it and "long-/term" keeps it. The document's own words decide."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ingest.blocks import Block, Table

_BREAK = re.compile(r"(?<![^\W_])([^\W_]*+)\ufffe ?(?=([^\W_]*))")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"


def mend_hyphens(blocks: Sequence[Block], whole_text: str) -> list[Block]:
    if "\ufffe" not in whole_text:
        return list(blocks)
    words = {word.lower().strip(_PUNCTUATION) for word in set(whole_text.split())}
    pairs = {(head.lower(), tail.lower()) for head, tail in _breaks(whole_text)}
    # Word processors and browsers break only at hyphens that are there anyway; typesetters add their own.
    added = sum(head + tail in words for head, tail in pairs)
    adds_hyphens = added > sum(f"{head}-{tail}" in words for head, tail in pairs) / 3 or not any(
        f"{head}-{tail}" in words for head, tail in pairs
    )

    def decide(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        if not (head.isalpha() and tail.isalpha()) or (found[2][0].isupper() and not found[1].isupper()):
            return f"{found[1]}-"
        if tail in ("and", "or", "und", "oder") and head + tail not in words:
            return f"{found[1]}- "
        is_compound = len(head) > 2 and len(tail) > 2 and head in words and tail in words
        keeps = f"{head}-{tail}" in words or (head + tail not in words and (is_compound or not adds_hyphens))
        return found[1] + "-" * keeps

    def mend(text: str) -> str:
        return _BREAK.sub(decide, text) if "\ufffe" in text else text

    return [
        Table([*map(mend, block.headers)], [[*map(mend, row)] for row in block.rows], mend(block.caption), block.at)
        if isinstance(block, Table)
        else replace(block, text=mend(block.text))
        if "\ufffe" in block.text
        else block
        for block in blocks
    ]


def _breaks(text: str) -> list[tuple[str, str]]:
    around = (text[max(0, mark.start() - 30) : mark.end() + 30] for mark in re.finditer("\ufffe", text))
    return [pair for excerpt in around for pair in _BREAK.findall(excerpt)]
