"""Makes a follow-up question stand alone, from the run that it follows."""

import re

from workstation.runs.result import Run
from workstation.text.questions import YEAR, Question, parse_question

_ELLIPSIS = re.compile(r"(?i)^(?:and )?(?:what|how) about\b|^and (?!(?:wh\w+|how)\b)")
_PRONOUN = re.compile(r"(?i)\b(?:he|she|him|they|them|it|there|(?P<owner>his|her|its|their))\b")


def in_full(text: str, earlier: Run) -> str:
    """ "And in 2023?" repeats the earlier question for that year; "Where was she born?" is about its answer."""
    asked, before = parse_question(text), parse_question(earlier.question)
    if _ELLIPSIS.search(asked.text):
        whole = before.text
        if asked.named and before.named:
            whole = whole.replace(before.named[-1], asked.named[0])
        if asked.years:
            year = str(asked.years[0])
            whole = YEAR.sub(year, whole, count=1) if before.years else f"{whole.rstrip('?. ')} in {year}?"
        if whole != before.text:
            return whole
    text = re.sub(r"(?i)^and,? (\w)", lambda match: match[1].upper(), text.strip())
    answered = parse_question(f"by {earlier.answer or ''}").named
    pronoun = _PRONOUN.search(text)
    is_thing = bool(pronoun and pronoun[0].lower() in ("it", "its") and earlier.question.lower().startswith("who"))
    things = [_with_its_noun(before, *span) for span in before.names]
    subjects = (things if is_thing else answered or things)[:1]
    if pronoun and subjects:
        name = f"at {subjects[0]}" if pronoun[0].lower() == "there" else subjects[0] + "'s" * bool(pronoun["owner"])
        return text[: pronoun.start()] + name + text[pronoun.end() :]
    if not asked.named and before.named:
        return f"{text.rstrip('?. ')} ({before.named[-1]})?"
    return text


def _with_its_noun(question: Question, start: int, end: int) -> str:
    """In "Who signed the Leeds lease?", "it" is the lease, and not Leeds."""
    noun = re.fullmatch(r"( [a-z]+)\W*", question.text[end:])
    is_object = question.text[:start].endswith(" the ") and not re.search(
        r"(?i)\b(?:do|does|did|was|were)\b", question.text
    )
    return f"the {question.text[start:end]}{noun[1]}" if noun and is_object else question.text[start:end]
