"""Recognises a comparison, and writes the question to ask of each thing compared."""

import re
from dataclasses import dataclass
from typing import Literal

from workstation.evidence.words import content_words
from workstation.research.plan import Relation
from workstation.research.question import AUXILIARY, MASK, NAME, WH, Question

# word: (which end is wanted, what is measured, the event that the word implies)
_COMPARATIVES: dict[str, tuple[Relation, Literal["date", "amount"], str]] = {
    **dict.fromkeys(("earlier", "earliest", "first", "sooner", "before"), ("least", "date", "")),
    **dict.fromkeys(
        ("later", "latest", "last", "recently", "recent", "newer", "newest", "after"), ("most", "date", "")
    ),
    **dict.fromkeys(("older", "oldest", "elder"), ("least", "date", "born")),
    **dict.fromkeys(("younger", "youngest"), ("most", "date", "born")),
    **dict.fromkeys(
        ("fewer", "fewest", "less", "least", "smaller", "smallest", "lower", "lowest"), ("least", "amount", "")
    ),
    **dict.fromkeys(("shorter", "shortest", "cheaper", "cheapest"), ("least", "amount", "")),
    **dict.fromkeys(("more", "most", "larger", "largest", "bigger", "biggest", "greater"), ("most", "amount", "")),
    **dict.fromkeys(("higher", "highest", "longer", "longest", "taller", "tallest"), ("most", "amount", "")),
}
_PAIR_AFTER_COMMA = re.compile(r"[,:?] *(?P<a>[^,:?]+?),? or (?P<b>[^,:?]+?)\W*$")
_THING = rf"{NAME}(?:, {NAME})*"
_PAIR = re.compile(rf"(?P<a>{_THING}),? (?P<link>or|and|than) (?:the )?(?:[a-z]+ of )?(?:[a-z]+ )?(?P<b>{_THING})")
_SAME_AS = re.compile(rf"(?P<a>{NAME})[^{MASK}]* same [^{MASK}]* as (?P<b>{NAME})")
_ROLE = re.compile(r"\b(?:whose|(?:has|have|had) (?:the|an?|their)) (?!same\b)([a-z]+?)s?\b")
_ROLE_OF = re.compile(r"\b(?!(?:which|one|both|either)\b)([a-z]+?)s? of (?:both |the )?(?:[a-z]+,? )?$")
_FILLER = re.compile(rf"(?i)\b(?:{WH}|{AUXILIARY}|both|also|one|of these|of the two|between|the|that|more)\b|[,?:]")


@dataclass(frozen=True, slots=True)
class Comparison:
    relation: Relation
    measure: Literal["date", "amount", "name", "statement"]
    options: tuple[str, ...]
    questions: tuple[str, ...]
    """One for each option. For a `statement`, what would have to be true of it."""


def find_comparison(question: Question) -> Comparison | None:
    masked = question.masked
    pair = _PAIR_AFTER_COMMA.search(masked) or _SAME_AS.search(masked) or _PAIR.search(masked)
    if not pair:
        return _yes_or_no(question)
    options = tuple(question.text[pair.start(side) : pair.end(side)] for side in "ab")
    link = pair.groupdict().get("link") or ("and" if pair.re is _SAME_AS else "or")
    between = masked[pair.end("a") : pair.start("b")] if pair.re is _SAME_AS else ""
    before, after = question.text[: pair.start("a")], question.text[pair.end("b") :]
    rest = f"{before} {between} {after}"
    closed = bool(re.match(rf"(?i){AUXILIARY}\b", masked))
    words = [word for word in re.findall("[a-z]+", rest) if word in _COMPARATIVES]
    # What is compared may be something that each option has: "the directors of…", "whose author…".
    role = _ROLE_OF.search(before) or _ROLE.search(rest)
    subjects = tuple(f"the {role[1]} of {one}" for one in options) if role and role[1] not in _COMPARATIVES else options
    if words and (link != "and" or re.search(r"(?i)\b(?:between|of|among) $", before)):
        return _ordering(options, subjects, rest, words[-1])
    if closed and (shared := re.search(r"\bsame ([a-z]+(?: of [a-z]+)?)", rest)):
        verb = re.search(r"([a-z]+ed|born)? ?(in|from|at|by) the same", rest)
        tail = f" {verb[1] or ''} {verb[2]}".replace("  ", " ") if verb else ""
        return Comparison("same", "name", options, tuple(f"What {shared[1]} is {one}{tail}?" for one in subjects))
    if link == "or" and not closed and pair.re is _PAIR_AFTER_COMMA:
        predicate = re.sub(rf"(?i)^.*?\b{WH}\b.*?(?=\b(?:{AUXILIARY}|[a-z]+ed)\b)", "", before).strip(" ,:?")
        return Comparison("which", "statement", options, tuple(f"{one} {predicate}." for one in options))
    if link == "or" and closed and len(before.split()) == 1 and content_words(after):
        copula = "" if before.lower().startswith("d") else before.lower()
        return Comparison(
            "which", "statement", options, tuple(f"{one} {copula}{after.strip(' ?')}." for one in options)
        )
    if link == "and" and closed:
        verb_of_one = {"are": "is", "were": "was", "have": "has"}.get(masked.split()[0].lower(), "")
        predicate = re.sub(r"\b(?:both|each) ", "", after).strip(" ,?")
        return Comparison("all", "statement", options, tuple(f"{one} {verb_of_one} {predicate}." for one in options))
    return _yes_or_no(question)


def _yes_or_no(question: Question) -> Comparison | None:
    """A closed question has one option: the statement that it would make true."""
    closed = re.match(
        rf"(?i)({AUXILIARY}) ((?:the |our |an? )?(?:{NAME}['’]s )?\S+) (?!(?:.* )?or )(?!.*\b(?:what|whom?)\W*$)",
        question.masked,
    )
    if not closed or re.search(r"(?i)(?:, |\b(?:in|at|of|by|to) )(?:which|what)\b", question.masked):
        return None
    verb = "" if closed[1].lower() in ("do", "does", "did") else f"{closed[1].lower()} "
    subject, rest = question.text[closed.start(2) : closed.end(2)], question.text[closed.end() :].rstrip("? ")
    return Comparison("all", "statement", (subject,), (f"{subject[0].upper()}{subject[1:]} {verb}{rest}.",))


def _ordering(options: tuple[str, ...], subjects: tuple[str, ...], rest: str, word: str) -> Comparison:
    relation, measure, implied = _COMPARATIVES[word]
    before, _, after = rest.rpartition(word)
    if measure == "date":
        last = _FILLER.sub(" ", before).split()[-2:]
        event = implied or next((w for w in last[::-1] if re.fullmatch(r"[a-z]+ed|born|built|made|held", w)), "")
        event = "released" if last[-1:] == ["out"] else event
        if event in ("died", "happened", "occurred", ""):
            verb = "die" if event == "died" else "happen"
            return Comparison(relation, measure, options, tuple(f"When did {one} {verb}?" for one in subjects))
        return Comparison(relation, measure, options, tuple(f"When was {one} {event}?" for one in subjects))
    what = " ".join(_FILLER.sub(" ", after).split())
    if content_words(what):
        return Comparison(relation, measure, options, tuple(f"How many {what} does {one} have?" for one in subjects))
    quality = re.sub(r"(?:(?<=g)g)?(?:er|est)$", "", word).replace("larg", "large")
    return Comparison(relation, measure, options, tuple(f"How {quality} is {one}?" for one in subjects))
