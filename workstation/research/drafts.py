"""Finds the sentences of a draft that are worth checking."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.document import Document as Draft
from ingest.sentences import split_sentences
from workstation.text.clauses import subject_of
from workstation.text.words import content_words

# Fewer content words than this make a greeting or a label. A full stop counts as one: "Pets are forbidden."
SHORTEST_CLAIM = 3

_PRONOUN = re.compile(r"^(?:(It|He|She|They)|Its|His|Her|Their)\b(?! (?:is|was) \w+ (?:that|to)\b)")
_PERSON = re.compile(r"(?:I|We|You)\b")
_CITATION = re.compile(r" ?\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]")


@dataclass(frozen=True, slots=True)
class Written:
    span: tuple[int, int]
    """In the draft's text."""
    claim: str
    """The sentence as it would stand alone."""
    heading: str = ""


def sentences_of_draft(draft: Draft) -> Iterator[Written]:
    """Its sentences and rows, but no heading or question. An opening "It" or "She" becomes the subject before it."""
    for passage in (one for one in draft.passages if one.role in ("body", "table")):
        subject, text = "It", passage.text
        rows = (line.span() for line in re.finditer(r".+", text))
        for start, end in rows if passage.role == "table" else split_sentences(text):
            start = end - len(text[start:end].lstrip("-*•– "))
            sentence = _CITATION.sub("", " ".join(text[start:end].split()))
            is_heading = sentence in (draft.meta.title, *passage.place.headings) and not sentence.endswith(".")
            if subject != "It" and (pronoun := _PRONOUN.match(sentence)):
                sentence = subject + ("" if pronoun[1] else "'s") + sentence[pronoun.end() :]
            # The writer and the reader are not what a later "It" means.
            subject = subject if _PERSON.match(sentence) else subject_of(sentence)
            is_long = len(content_words(sentence)) + sentence.endswith(".") >= SHORTEST_CLAIM
            if is_long and not is_heading and not sentence.endswith(("?", ":")):
                span = passage.start + start, passage.start + end
                yield Written(span, sentence, "".join(passage.place.headings[-1:]))
