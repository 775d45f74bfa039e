"""Turns a question and an answer into a statement. Rough grammar is enough for the entailment model."""

import re

from workstation.evidence.question import stems_of
from workstation.evidence.times import find_times

_BE = ("is", "are", "was", "were")
_AUXILIARY = "is|are|was|were|do|does|did|has|have|had|can|could|may|must|shall|should|will|would"
_QUESTION = re.compile(
    r"(?P<scene>[^,]+, )??(?:(?P<link>in|on|at|to|by|for|from|with|within|up to|under|during|after) )?"
    r"(?P<asking>how (?:many|much|long|often|old|far|big|large|high|tall)|how|what|which|whom?|whose|when|where"
    r"|why)\b ?"
    rf"(?P<noun>.*?)(?:\s*\b(?P<verb>{_AUXILIARY})\b(?P<rest>.*))?",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(?:we|you|they|he|she|it|[A-Z]\S*(?: [A-Z\d]\S*)*)(?<!['’]s)(?= )")
_PARTICIPLE = re.compile(r"(?:\w+ed|been|born|made|found|built|held|won|paid|sold|spent|known|given|taken|\w+ing)\b")
_PREDICATE = re.compile(rf"(?<!\bthe)(?<!\ba) (?:{_PARTICIPLE.pattern}|(?:out|off|due|put)\b)")
_LINKS = {"where": "in", "why": "because of", "how long": "for", "how": "by"}
_OPENS_WITH_LINK = re.compile(r"(?:in|on|at|by|for|from|to|because|after|before|during|within|since|due|when)\b", re.I)


def as_statement(question: str, answer: str) -> str:
    text = re.sub(r"(?i)\b(what|who|when|where)['’]s\b", r"\1 is", question.strip().rstrip("?. "))
    match = _QUESTION.fullmatch(text)
    if match:
        statement = (match["scene"] or "") + " ".join(filter(None, _reordered(match, answer)))
    else:
        asking = r"(?i)\b(?:how (?:many|much)|what|which|whom?|when|where)\b"
        last = [found.span() for found in re.finditer(asking, text)][-1:]
        statement = text[: last[0][0]] + answer + text[last[0][1] :] if last else f"{text} is {answer}"
    return f"{statement[:1].upper()}{statement[1:]}."


def _reordered(match: re.Match[str], answer: str) -> tuple[str, ...]:
    asking, noun, verb = match["asking"].lower(), match["noun"], (match["verb"] or "").lower()
    rest, counts = (match["rest"] or "").strip(), asking in ("how many", "how much")
    link = (match["link"] or _LINKS.get(asking, "")).lower()
    if asking == "when" and not link:
        link = "on" if any(time.day for time in find_times(answer)) else "in"
    if _OPENS_WITH_LINK.match(answer):
        link = ""
    if not verb or (asking in ("who", "what") and _PARTICIPLE.match(noun)) or len(noun.split()) > 5:
        # The asking words are the subject: "Who signed it?"
        if asking == "which" or (asking == "what" and not _PARTICIPLE.match(noun) and len(noun.split()) > 2):
            words = noun.split()
            at = next((n for n, word in enumerate(words) if n and re.search(r"(?:ed|[^s]s)$", word)), 1)
            return f"{answer} is the", *words[:at], "that", *words[at:], verb, rest
        return _counted(answer, noun) if counts else f"{answer} {noun}".strip(), verb, rest
    if counts:
        filled = _counted(answer, noun)
    else:
        filled = f"the {noun} {answer}" if noun and not stems_of(noun) & stems_of(answer) else answer
    if not link and (_PARTICIPLE.match(rest) or (counts and noun and verb in _BE)):
        return filled, verb, rest
    if verb in _BE:
        later = _PREDICATE.search(rest) if link or noun else None
        if later:
            return rest[: later.start()], verb, rest[later.start() + 1 :], link, filled
        return rest, verb, "" if asking == "how long" else link, filled
    # Where the subject ends is only known for a name or a pronoun. Elsewhere the auxiliary is left out.
    subject = _SUBJECT.match(rest)
    split = subject.end() if subject else 0
    action = rest[split:].strip()
    # The object goes after the verb and before the first phrase of place or time.
    before, after = re.fullmatch(r"(.*?)((?: (?:in|at|for|on|during|after|per|from) .+)?)", action).groups()  # type: ignore[union-attr]
    if link or re.search(r" [A-Z]\S* [a-z]+$", after):
        before, after = action, ""
    return rest[:split], verb if subject and verb not in ("do", "does") else "", before, link, filled, after.strip()


def _counted(answer: str, noun: str) -> str:
    """ "12" and "staff" make "12 staff"; "12 tonnes" and "steel" make "12 tonnes of steel"."""
    words = noun.split()
    while words and stems_of(words[0]) and stems_of(words[0]) <= stems_of(answer):
        words.pop(0)
    joins = words == noun.split() and words and answer[-1:].isalpha() and " " in answer and "illion" not in answer
    return " ".join([answer, *(["of"] if joins and words[0] != "of" else []), *words])
