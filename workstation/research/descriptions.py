"""Finds the part of a question that describes something without naming it.

"Where was [the author of the audit] born?" is a chain: look the description up, then put the name in its place.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workstation.evidence.words import content_words
from workstation.research.question import AUXILIARY, MASK, NAME, WH, YEAR, Question

_WORD = r"[a-z][a-z-]*"
_PREPOSITION = r"(?:of|in|on|at|for|from|to|with|by|under|during|about|into|before|after|as)"
_NOUN = rf"(?!(?:{_PREPOSITION}|{AUXILIARY}|{WH}|the|a|an|and|or|that)\b){_WORD}"
_MODIFIER = r"(?:[a-z]+(?:al|est|ing)|first|second|third|last|main|former|current|own|new|old)"

_OWNED = re.compile(rf"(?:\b[Tt]he )?{NAME}['’]s? (?:{_MODIFIER} )?{_NOUN}(?: of (?:birth|death|origin))?")
_ROLE_OF = re.compile(
    rf"\b(?:the (?:{_NOUN} )?)?(?!birth |death |origin |charge |behalf |front |terms |case |respect ){_NOUN} of"
    rf" (?:the )?(?:{_NOUN} ){{0,2}}{NAME}(?!{MASK}|['’]s)"
)
_WITH_CLAUSE = re.compile(
    rf"(?=(\b(?:the|an?|this) (?:(?:{_NOUN}|{NAME}) ){{0,4}}?{_NOUN},? "
    rf"(?:(?:{_PREPOSITION} )?(?:who|whom|whose|that|which|where) |{_WORD}(?:ed|ing) (?:by |in |with )?{NAME}|"
    rf"{NAME} (?:is|was|are|were|[a-z]+(?:ed|s)) )))"
)
_PERSON = re.compile(r"who|person|\w+(?:er|or|ist)|president|parent|wife|husband|spouse|child|son|aunt|uncle|sibling")
_A_WHOLE = re.compile(r"(?:whole|total|two|three|four|five|six)\b")
_DEFINITE = re.compile(r"\b(?:the|our|this) ")

# Where a description is the subject, its end is the question's own verb. These are the verbs that one can tell
# from nouns without a parser.
_BASE_VERBS = re.compile(
    r" (?:work|live|die|study|attend|graduate|play|join|leave|go|come|get|receive|win|earn|write|make|become|begin|"
    r"start|open|close|end|happen|take|have|use|cost|serve|speak|belong|marry|run|hold|employ|sell|buy|pay|"
    r"own|last|catch|fail|break|stop|cause|handle|suffer|say|give|need|do)\b"
)
_PREDICATE = re.compile(
    rf"(?: (?:first |last )?(?:[a-z]+ed|born|built|made|sold|held|known|written|taken|found|part))?"
    rf"(?: {_PREPOSITION})?\W*$"
)
_PASSIVE_CLAUSE = re.compile(r"[^?]*? (?:is|are|was|were) (?:\w+ed|born|found|held|built)\b(?! (?:to|by|as)\b)")
_ASKS_FOR_IT = frozenset(content_words("name called type kind amount number much many total long often"))


@dataclass(frozen=True, slots=True)
class Description:
    start: int
    end: int
    firm: bool
    """The grammar demands a chain. Otherwise it is only worth a try when the plain question finds nothing."""


def find_description(question: Question) -> Description | None:
    """The innermost description, if the question asks something more than what it refers to."""
    masked = question.masked
    return next((found for found in _candidates(masked) if _leaves_a_question(masked, found)), None)


def ask_for(question: Question, description: Description) -> Question:
    """The question whose answer is the description's name."""
    text = question.masked[description.start : description.end]
    person = _PERSON.fullmatch(_head(text)) and not re.search(r"\b(?:that|which)\b", text)
    article = "" if re.match(rf"(?i)(?:the|an?|this|our) |{NAME}", text) else "the "
    return question.around(description.start, description.end, f"{'Who' if person else 'What'} is {article}", "?")


def _head(description: str) -> str:
    owned = re.search(rf"{MASK}['’]s? (.*)", description)
    phrase = owned[1] if owned else description
    words = re.split(rf" (?:{_PREPOSITION}|that|which|where|whose)\b|(?<=\bwho) |{MASK}", phrase)[0].split()
    return words[-1] if words else ""


def _candidates(masked: str) -> Iterator[Description]:
    opening = re.match(rf"(?i)(?:{_PREPOSITION} )?{WH}\b", masked)
    if not opening:
        return
    clauses = [match.span(1) for match in _WITH_CLAUSE.finditer(masked)]
    owned = [
        match
        for match in (*_OWNED.finditer(masked), *reversed(list(_ROLE_OF.finditer(masked))))
        if match[0].startswith(("the ", MASK))
        or not re.search(r"(?i)\b(?:what|which|many|much|whose) (?:\w+ )?$", masked[: match.start()])
    ]
    # Someone's father has a name. Someone's seed, inside a clause, is more likely just a part of that clause.
    yield from (Description(*match.span(), firm=True) for match in owned if _PERSON.fullmatch(_head(match[0])))
    yield from (Description(start, _end(masked, start, inside), firm=True) for start, inside in reversed(clauses))
    yield from (Description(*match.span(), firm=True) for match in owned)
    # In "the maker of the part behind the fire", it is the part that needs a name.
    definite = sorted(_DEFINITE.finditer(masked), key=lambda one: (not _is_owner(masked, one.start()), -one.start()))
    for match in definite:
        end = _end(masked, match.start(), match.end())
        phrase = masked[match.start() : end]
        words = len(content_words(phrase.replace(MASK, "x"))) + bool(re.search(r" of (?:our|the) ", phrase))
        if words >= 3 and not _A_WHOLE.match(masked, match.end()):
            yield Description(match.start(), end, firm=False)


def _is_owner(masked: str, start: int) -> bool:
    return bool(re.search(rf"\bthe (?:{_NOUN} ){{1,2}}of $", masked[:start]))


def _end(masked: str, start: int, inside: int) -> int:
    """Where the description that begins at `start` ends. It reaches at least a word past `inside`."""
    earliest = masked.find(" ", inside) if " " in masked[inside:] else len(masked.rstrip("?. "))
    before = masked[:start]
    if (complete := _PASSIVE_CLAUSE.match(masked, inside)) and re.search(
        r"(?:where|\b(?:in|on|at) which) $", masked[:inside]
    ):
        return complete.end()
    if re.search(r"\b(?:do|does|did|will|can) (?!(?:we|i|you|they)\b)", before, re.I) and not _BASE_VERBS.search(
        before
    ):
        verb = _BASE_VERBS.search(masked, earliest)
        return verb.start() if verb else max(masked.rstrip("?. ").rfind(" "), earliest)
    is_subject = re.search(r"(?i)\b(?:is|are|was|were) (?:the [\w ]+ of )?$", before)
    wants_verb = is_subject and not re.match(r"(?i)(?:what|who|how \w+) (?:is|are|was|were) ", masked)
    predicate = _PREDICATE.search(masked, earliest) if wants_verb else None
    return predicate.start() if predicate else len(masked.rstrip("?. "))


def _leaves_a_question(masked: str, description: Description) -> bool:
    rest = YEAR.sub("", f"{masked[: description.start]} {masked[description.end :]}")
    # In "the manager of the Leeds depot", the last word is part of what is named.
    if re.search(rf"\bthe {NAME}$", masked[: description.end]) and re.match(
        r"(?i)(?:who|what) (?:is|was) $", masked[: description.start]
    ):
        rest = re.sub(r"\w+\W*$", "", rest)
    more = set(content_words(rest.replace(MASK, ""))) - _ASKS_FOR_IT
    return bool(more) and not re.search(rf"{NAME},? or {NAME}", masked)
