"""A sentence cut at its joints, so that each thing that it asserts can be checked alone.

Grammar cuts it, and not a model, so that each part is a span of the user's own words and can be shown as that.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from workstation.text.names import find_names
from workstation.text.questions import AUXILIARY
from workstation.text.words import IRREGULAR_FORMS, content_words

# With fewer content words, a piece asserts nothing by itself.
FEWEST_WORDS = 2
MOST_CLAUSES = 5

_VERB = (
    rf"(?:(?:{AUXILIARY}|shall|cannot|[a-z]+[^e\W]ed|agreed|{'|'.join(IRREGULAR_FORMS)})\b"
    r"|[a-z]+[^s\W]s(?= (?:[\d£$€A-Z]|(?:an?|the|its|no|all|every|about|over)\b)))"
)
_PREDICATE = rf"(?:(?:also|then|later|now|still|never|[a-z]+ly) )?{_VERB}"
_SUBJECT = r"(?:it|s?he|they|we|there|(?:the|its|their|an?|each|all|no)(?: [\w'’-]+){1,3}?|[A-Z][\w'’-]*(?: [A-Z]\w*)*)"
_JOINT = re.compile(
    rf";\s+(?:(?:and|but) )?|, (?P<relative>which|who) (?={_PREDICATE})"
    rf"|(?:,? (?:and|but)|, (?:while|whereas|although|though)) (?=(?:{_SUBJECT} )?{_PREDICATE})"
    rf"|, (?={_PREDICATE}[^,]*,? and {_PREDICATE})"
)
# What follows one of these may all stand under it, and is then not asserted by itself.
_EMBEDS = re.compile(
    r"(?i)\b(?:if|unless|whether|when|where|until|provided|except|that|which|between|both|either)\b"
    r"| (?:after|before|because) "
)
_OPENING = re.compile(r"(?i)(?:in|on|at|by|since|during|after|before|from|under|as) [^,]+(?:, \d{4})?, |[a-z]+, ")


@dataclass(frozen=True, slots=True)
class Clause:
    words: str
    """As the sentence has them."""
    statement: str
    """With the subject that it shares with an earlier clause."""


def clauses_of(sentence: str) -> list[Clause]:
    """One clause, the sentence itself, if it has no joint that is safe to cut."""
    joints = _joints(sentence)
    if not joints:
        return [Clause(sentence, sentence)]
    edges = [(0, 0), *(joint.span() for joint in joints), (len(sentence), 0)]
    pieces = [sentence[start:end].rstrip(".") for (_, start), (end, _) in pairwise(edges)]
    clauses, subject = [Clause(pieces[0], f"{pieces[0]}.")], subject_of(pieces[0])
    for joint, (before, piece) in zip(joints, pairwise(pieces), strict=True):
        if joint["relative"]:
            statement = f"{_last_thing(before)} {piece}"
        elif re.match(_PREDICATE, piece):
            statement = f"{subject}{_shared_verb(before, piece)} {piece}"
        elif pronoun := re.match(r"(?:it|s?he|they)\b", piece):
            statement = subject + piece[pronoun.end() :]
        else:
            statement, subject = piece, subject_of(piece)
        clauses.append(Clause(piece, f"{statement[0].upper()}{statement[1:]}."))
    return clauses


def _joints(sentence: str) -> list[re.Match[str]]:
    whole = [*find_names(sentence), *(one.span() for one in re.finditer(r'\([^()]*\)|"[^"]*"|“[^”]*”', sentence))]
    joints: list[re.Match[str]] = []
    for joint in _JOINT.finditer(sentence):
        before, after = sentence[joints[-1].end() if joints else 0 : joint.start()], sentence[joint.end() :]
        is_inside = any(start < joint.start() < end for start, end in whole)
        is_long = min(len(content_words(before)), len(content_words(after))) >= FEWEST_WORDS
        is_clause = re.search(rf"\b{_VERB}", before) and not (_EMBEDS.search(before) and joint[0][0] != ";")
        if is_long and is_clause and not is_inside and re.search(rf"\b{_VERB}", after):
            joints.append(joint)
    return joints[: MOST_CLAUSES - 1]


def subject_of(clause: str) -> str:
    """What stands before its verb, or "It" if no verb can be told."""
    rest = clause[opening.end() :] if (opening := _OPENING.match(clause)) else clause
    verb = re.search(rf" {_PREDICATE}", rest)
    return rest[: verb.start()].partition(",")[0] if verb else "It"


def _shared_verb(before: str, piece: str) -> str:
    """In "was built in May and opened by the mayor", the "was" serves both."""
    passive = re.search(r" (?:is|are|was|were)\b", before)
    return passive[0] if passive and re.match(r"[a-z]+ed by |[a-z]+[ew]n ", piece) else ""


def _last_thing(clause: str) -> str:
    """What a "which" or "who" just after it points to."""
    named = (clause[start:] for start, end in find_names(clause) if end == len(clause))
    return next(named, None) or re.split(r" (?=(?:an?|the|its|their) )", clause)[-1]
