"""Splits a question at each thing that it describes and does not name: "the yard that built the Petrel"."""

import re

from workstation.roles.protocols import EARLIER_ANSWER, Step
from workstation.text.questions import AUXILIARY, MASK, NAME, Question
from workstation.text.words import STOP_WORDS, stems_of

MOST_STEPS = 4

_WORD = r"(?:(?!(?:the|of|in)\b)[a-z-]+ )"
_OWNED = re.compile(rf"the {_WORD}{{1,3}}?of (?:the )?{_WORD}{{0,2}}{NAME}|{NAME}['’]s (?:[a-z]+ (?=[a-z]+\?))?[a-z]+")
_CLAUSE = re.compile(
    rf"the {_WORD}{{1,3}}?(?:(?:that|who|whose|where|(?:\w+ )?which) [^,?]+|{NAME} {AUXILIARY} [^,?]+|[a-z]+ing {NAME})"
)
# In "Where was the man who… born?", the last word is the question's own verb.
_INVERTED = re.compile(rf"(?i)^(?:when|where|how \w+|\w+ wh(?:at|ich) \w+) {AUXILIARY} |\b(?:do|does|did) ")
_LAST_VERB = re.compile(rf"(?!{AUXILIARY}\b)\b\w+( [a-z]+)$")


def find_chain(question: Question) -> Step | None:
    """A step for each description, the innermost first, and then the question about what they lead to."""
    text, masked, asked = question.text, question.masked, list[str]()
    if question.aside or EARLIER_ANSWER.search(text):
        return None
    while len(asked) < MOST_STEPS - 1 and (span := _innermost(masked)):
        start, end = span
        # With nothing left to ask, the description was the question itself.
        if not stems_of(f"{text[:start]} {text[end:]}"):
            break
        asked.append(f"Who or what is {text[start:end]}?")
        text, masked = f"{text[:start]}#{len(asked)}{text[end:]}", masked[:start] + 2 * MASK + masked[end:]
    return Step(question.whole, parts=tuple(map(Step, (*asked, text))), join="last", indirect=True) if asked else None


def _innermost(masked: str) -> tuple[int, int] | None:
    starts = reversed([match.start() for match in re.finditer(rf"\bthe |{NAME}", masked)])
    found = next(filter(None, (_OWNED.match(masked, at) or _CLAUSE.match(masked, at) for at in starts)), None)
    if found is None:
        return None
    start, end = found.span()
    # In "X's new boiler: is it…" and "X's first Olympic rower", the word after the owner is not yet the thing owned.
    if found[0].startswith(MASK) and (not start or masked[end:].startswith(f" {MASK}")):
        return None
    # A name after "the" may have a noun of its own: "the Orlock well".
    noun = re.match(r" ([a-z]+)\b", masked[end:]) if re.search(rf" the {NAME}$", masked[:end]) else None
    end += len(noun[0]) if noun and noun[1] not in STOP_WORDS else 0
    start -= len("the ") * (found[0].startswith(MASK) and masked[:start].endswith(" the "))
    is_last = _INVERTED.search(masked[:start]) and not masked[end:].strip("? ")
    verb = _LAST_VERB.search(masked[start:end]) if is_last else None
    return start, end - len(verb[1]) if verb and (found.re is _CLAUSE or found[0].count(" ") > 1) else end
