"""Tells a follow-up that asks for the last report shorter, or for more of it, from a new question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.claims import Evidence
from workstation.core.scorers import Scorers
from workstation.core.settings.research import FEWEST_WORDS, MOST_WORDS
from workstation.roles.built_in.kinds import learnt
from workstation.runs.result import Run, Section
from workstation.text.questions import length_in, parse_question
from workstation.text.words import plain_words, stems_of

# From this cosine on, a heading is the one that is meant.
MEANT = 0.45
# In words.
A_PARAGRAPH = 100

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_ABOUT = re.compile(r"(?i)\b(?:on|about|into(?! more)|regarding|expand(?! on))\b (?!it\b|that\b|this\b)(.+)")


@dataclass(frozen=True, slots=True)
class Revision:
    question: str
    words: int | None = None
    searches: bool = True
    """If not, it is made from the earlier evidence alone."""
    heading: str = ""
    """That of the section of which more is wanted."""
    documents: tuple[str, ...] = ()
    """The one document that the earlier report was about."""
    told: tuple[Evidence, ...] = ()


def revision_of(text: str, earlier: Run, scorers: Scorers) -> Revision | None:
    kind = learnt("revisions.toml", scorers).rank(parse_question(text).skeleton, scorers)[0]
    if kind == "question" or not earlier.claims:
        return None
    quoted = [one.evidence[0] for one in earlier.claims]
    size = sum(len(one.quote.split()) for one in quoted)
    if kind == "shorter":
        return Revision(earlier.question, length_in(text) or max(size // 2, FEWEST_WORDS), searches=False)
    about = _ABOUT.search(text)
    is_outlined = earlier.topics[0].operation == "survey"
    chapters = [one for one in earlier.sections[1:] if is_outlined and any(line.evidence for line in one.lines)]
    section = _meant(about[1], chapters, scorers) if about else None
    if about and not section:
        return None
    if not section or section.style == "table":
        return Revision(earlier.question, length_in(text) or min(2 * max(size, A_PARAGRAPH), MOST_WORDS))
    documents = tuple({one.passage.document.id for one in quoted})
    question = f"{earlier.question.rstrip('.?! ')}: {section.title}"
    return Revision(question, length_in(text), True, section.title, documents * (len(documents) == 1), tuple(quoted))


def _meant(words: str, sections: Sequence[Section], scorers: Scorers) -> Section | None:
    """By its heading's words, by its place, or by its meaning."""
    if not sections:
        return None
    shared = [len(stems_of(words) & stems_of(one.title)) for one in sections]
    if max(shared):
        return sections[shared.index(max(shared))]
    places = {word: n for n in range(len(sections)) for word in (str(n + 1), *_ORDINALS[n : n + 1])} | {"last": -1}
    if named := [places[word] for word in plain_words(words) if word in places]:
        return sections[named[0]]
    cosines = scorers.embed([one.title for one in sections]) @ scorers.embed([words], query=True)[0]
    return sections[int(cosines.argmax())] if cosines.max() >= MEANT else None
