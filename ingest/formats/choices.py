"""Tick boxes. The choices that were not made leave the sentence, so that it says only what was chosen."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ingest.blocks import Block, Paragraph

NOT_TICKED = "Not ticked:"
TICKED, EMPTY = "☒", "☐"
_BOX = re.compile("([☐☑☒])")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{2}[.;])\s")
# Beyond this, what follows a box is a clause of its own, whose place in the line may matter.
_LONGEST_CHOICE = 60


def spell_out(blocks: Iterable[Block]) -> list[Block]:
    """`Result: ☐ Passed ☒ Failed` becomes `Result: ☒ Failed`, and below it `Not ticked: ☐ Passed`."""
    return [
        replace(block, text="\n".join(map(_line, block.text.split("\n"))))
        if isinstance(block, Paragraph) and block.role != "code" and EMPTY in block.text
        else block
        for block in blocks
    ]


def _line(line: str) -> str:
    lead, *rest = (piece.strip() for piece in _BOX.split(line))
    boxes, labels, after = rest[::2], rest[1::2], ""
    if EMPTY not in boxes:
        return line
    if len(boxes) == 1 and labels[0] and lead in ("-", "–", "•"):
        return f"{lead} {NOT_TICKED} {EMPTY} {labels[0]}"
    if len(boxes) == 1 or not all(labels[:-1]):
        return f"{NOT_TICKED} {line.strip()}" if not lead and len(boxes) == 1 and labels[0] else line
    question = re.match(r".*[:?]", lead)
    if labels[-1].strip(".") and (not lead or lead[-1] in ":?"):
        labels[-1], *following = _SENTENCE_END.split(labels[-1], maxsplit=1)
        after = "".join(following)
    elif not labels[-1].strip(".") and question and question.end() < len(lead):
        lead, labels = question[0], [lead[question.end() :].strip(), *labels[:-1]]
    else:
        return line  # nothing tells whether a box belongs to the words before or after it
    if any(len(label) > _LONGEST_CHOICE or re.search("[:?]", label) for label in labels):
        return line
    made = [f"{box} {label}" for box, label in zip(boxes, labels, strict=True) if box != EMPTY]
    others = [f"{box} {label}" for box, label in zip(boxes, labels, strict=True) if box == EMPTY]
    lines = (" ".join([lead, *(made or ["(nothing ticked)"])]).strip(), f"{NOT_TICKED} {' '.join(others)}", after)
    return "\n".join(filter(None, lines))
