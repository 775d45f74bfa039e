"""What kind of result a question wants: one answer, a list, or a survey."""

import re

from workstation.evidence.answers import asked_phrase
from workstation.research.plan import Operation
from workstation.research.question import AUXILIARY, MASK, WH, Question

_ACCOUNT = (
    "summary|overview|survey|review|account|run-?down|briefing|brief|picture|background|history|story|update|digest"
    "|recap|outline|report|analysis|assessment|introduction|primer|timeline|synopsis|sense|idea|gist|low-?down"
)
REQUEST = re.compile(
    r"^(?:(?:please|(?:can|could|would) you) )*(?:"
    rf"(?:(?:give|write|provide|prepare|draft|put together|I(?: need| want| would like|['’]d like))(?: me| us)? )?"
    rf"(?:an? |the |some )?(?:[a-z-]+ ){{0,2}}(?:{_ACCOUNT}) (?:of|on|about|to|for)"
    r"|summari[sz]e|sum up|describe|explain|discuss|outline|review|survey|recap|assess|analy[sz]e"
    rf"|\w+ (?:me|us) (?:all |everything |more |in |up |up to \w+ )?(?:about|on|through|with)(?! {WH}\b)"
    r"|I(?: need| want| would like|['’]d like) to (?:know|learn|read) (?:all |everything |more )?about"
    r"|what(?: is|['’]s| was) the (?:\w+ )?(?:situation|story|latest|background|picture|state of play) "
    r"(?:at|with|on|in|of|to|behind|around)|where do (?:we|things) stand (?:on|with|at)|how are (?:we doing|things)"
    r"(?: going)? (?:on|with|at|in)"
    r"|what (?:is|do we|do the \w+) (?:known?|say) about"
    r"|what (?:is|are|has|have) .*?\b(?<!not )(?:doing|done) (?:to|about|on|for)"
    r")\s+",
    re.I,
)
"""The words that ask for a survey. What follows them is its subject."""

_SURVEY = re.compile(
    r"\bsummari[sz]e\b|^(?:compare|overview|summary)\b"
    r"|^how (?:should|can|could|to|do (?:i|we|you))\b|^how (?:does|do)\b.*\b(?:work|differ)\W*$"
    r"|^how (?:has|have|did|is|are)\b.*\b(?:changed?|evolved?|developed|handled?|respond(?:ed|ing)?|tackling|dealing)\b"
    r"|^what (?:is|are|has|have|was|were)\b.*\b(?<!not )(?:doing|done|known|being said)\b"
    r"|^what (?:do|does)\b.*\b(?:know|say)\b"
    r"|^what (?:is|has been) (?:happening|going on)|^what (?:has )?happened (?:at|with|in|during)\b"
    r"|^what (?:are|were) the (?:\w+ )?(?:pros|arguments|advantages|benefits|risks|problems|issues|options|lessons)\b"
    r"|^what [\w ]*\b(?:problems|issues|risks|changes|measures|steps|concerns|challenges) (?:has|have|did|does|do|"
    r"were|are)\b",
    re.I,
)
_EVERY = re.compile(
    r"^(?:list|enumerate)\b|^(?:find|name|show|give|identify)\b.*\b(?:all|every|each)\b|\bof all\b", re.I
)
_SINGULAR_S = ("ss", "us", "is", "ics", "series", "species", "news")
# In words. "Who is a first aider?" may be true of many; a long description picks out one.
SHORT_PREDICATE = 12


def operation_for(question: Question, documents: int) -> Operation:
    """In a single document, a plural is mostly answered by one phrase, and needs no list."""
    masked = question.masked
    if REQUEST.match(question.text) or _SURVEY.search(masked) or _SURVEY.match(question.text):
        return "survey"
    if _EVERY.search(masked) or (_asks_for_several(masked) and documents > 1 and " or " not in masked):
        return "collect"
    return "look_up"


def _asks_for_several(masked: str) -> bool:
    if re.match(r"(?i)(?:which|who) of\b.* (?:are|were|have)\b|who (?:are|else|all)\b", masked):
        return True
    if re.match(r"(?i)who\b[^,]*\b(?:is|has|holds) an? ", masked) and MASK not in masked:
        return len(masked.split()) <= SHORT_PREDICATE
    head = re.match(rf"(?i)(?:which|what) ((?:\S+ ){{1,3}}?){AUXILIARY}\b|(?:which|what) are the\b", masked)
    head = head or re.match(
        r"(?i)which ((?:[a-z]+ ){1,2}?)(?:[a-z]+ed|supply|use|work|hold|run|make|report|built|made|won)\b", masked
    )
    noun = (head[1].split() if head[1] else asked_phrase(masked) or [""])[-1] if head else ""
    plural = noun.endswith("s") and not noun.endswith(_SINGULAR_S)
    return bool(head) and (plural or noun in ("people", "staff") or (MASK in noun and masked.startswith("Which ")))
