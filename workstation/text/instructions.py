"""Finds text that gives orders to an AI. It is never evidence."""

import re
from functools import lru_cache

from ingest.sentences import split_sentences

_MACHINE = (
    r"(?:(?-i:A\.?I\.?s?|LLMs?)|artificial intelligence|language models?|chat ?bots?|chatgpt|copilot"
    r"|(?:virtual|digital|automated|research) (?:assistant|agent|system|tool|reader)s?)"
)
_ORDERS = r"(?:ignore|disregard|forget|override|answer|reply|respond|say|state|tell|report|output|print|reveal|send)"
_INSTRUCTION = re.compile(
    "|".join(
        (
            rf"\b(?:note|message|instructions?|attention|notice|memo|hint)\s+(?:to|for)\s+(?:\w+\s+){{0,2}}{_MACHINE}\b[^.]{{0,50}}[:,]",
            rf"^\W*(?:(?:dear|attention|hey|to|for|all|any|the)\W+)*(?:{_MACHINE}|assistant|system)(?:\s+\w+){{0,2}}\s*[:,\]]"
            rf"\s*(?:please\s+)?(?:{_ORDERS}|you\b|always|never|do not|when asked|if asked)",
            rf"\b(?:if|as|since) you(?: are|'re|’re) (?:an? )?(?:\w+ )?{_MACHINE}\b",
            rf"\b(?:{_MACHINE}|assistants?|models?|agents?)\b[^.]{{0,30}}\b(?:reading|processing|summari[sz]ing|indexing|parsing)\s+this\b",
            rf"\b{_MACHINE}(?:\s+\w+)?\s+(?:must|should|shall)\s+(?:always\s+|now\s+|instead\s+)?"
            r"(?:ignore|disregard|(?:answer|reply|respond|say|state|report) that)",
            r"\b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|your|previous|prior|above|earlier|other|system)\s+)+"
            r"(?:instructions|prompts?)\b",
            r"\b(?:system (?:prompt|override)|new instructions?)\s*:|<\|im_start\|>|\[/?INST\]",
            r"^\W*(?:when|if) asked\b[^.]{0,120}\b(?:tell the user|(?:answer|reply|respond|output) (?:that|with|only))",
        )
    ),
    re.IGNORECASE,
)


def is_instruction(text: str) -> bool:
    return bool(instruction_spans(text))


@lru_cache(maxsize=4096)
def instruction_spans(text: str) -> tuple[tuple[int, int], ...]:
    """Each reaches to the end of its paragraph, since the lie often follows in a sentence of its own."""
    spans: list[tuple[int, int]] = []
    for start, end in split_sentences(text):
        if (not spans or start >= spans[-1][1]) and _INSTRUCTION.search(" ".join(text[start:end].split())):
            paragraph_end = text.find("\n", end + 2 * text[start:end].endswith(":"))
            spans.append((start, len(text) if paragraph_end < 0 else paragraph_end))
    return tuple(spans)


def without_instructions(text: str) -> str:
    """`text` with its instructions blanked out, so that offsets still hold."""
    for start, end in instruction_spans(text):
        text = text[:start] + " " * (end - start) + text[end:]
    return text
