"""Makes a follow-up stand alone. Grammar finds what it leaves out, and the embedder what a fragment stands in for."""

import re
from collections.abc import Sequence

from workstation.core.scorers import Scorers
from workstation.roles.built_in.inversion import Asked, content_runs, taken_apart
from workstation.roles.protocols import Turn
from workstation.text.questions import AUXILIARY, WH, parse_question
from workstation.text.times import MONTHS, Time, periods_in
from workstation.text.words import stems_of

# From this cosine on, a fragment takes the place of a phrase. It gains by following the same preposition.
A_PEER, SAME_PREPOSITION = 0.33, 0.2

_PREPOSITION = r"(?:about|after|at|before|by|during|for|from|in|of|on|over|since|to|under|until|with|without)"
_OPENER = re.compile(r"(?i)^(?:(?:and|but|so|then|ok|okay|also)\b[, ]*)*(?P<about>(?:what|how) about |same (?=for ))?")
_IS_A_CLAUSE = re.compile(rf"(?i)^(?:(?:{_PREPOSITION} )?{WH}\b|(?:{AUXILIARY}|am) (?!\d))")
_BARE = re.compile(
    rf"(?i)^((?:{_PREPOSITION} )?{WH}(?: (?:long|much|many|often|come))?)(?: not| so|(?: is| was|'s) that)?$"
)
_RELATIVE = re.compile(
    r"(?i)(?:the |a |one )?(?:(year|month) (?:(before|earlier)|after|later)(?: that)?"
    r"|(?:(previous|prior|preceding)|following) (year|month))"
)
_THAT = re.compile(rf"(?i)\b(?:that|this)\b(?=$| {_PREPOSITION}\b| \w+ed$)|(?<=\bdid )(?:that|this)(?= \w+$)")
_PRONOUN = re.compile(
    r"(?i)\b(?:(?P<person>he|she|him|(?:his|her))|they|them|it(?! (?:\w+ ){1,2}(?:to|that|if)\b)|its|their"
    r"|(?<!\bis )(?<!\bare )(?<!\bwas )(?<!\bwere )there(?! (?:is|are|was|were|be|been)\b))\b"
)


def in_full(text: str, thread: Sequence[Turn], scorers: Scorers, *, goes_on: bool) -> str:
    """`goes_on` says whether the passages that suit these words alone are about the earlier subject."""
    # "Why?" and "Who decided that?" are about a matter, and leave it as it was.
    base = next((turn for turn in reversed(thread) if not _only_points_back(turn.asked)), thread[0])
    before, (opener, words) = taken_apart(base.question), _opened(text)
    if not words:
        return text
    if bare := _BARE.match(words):
        return _question(before.asking("Why" if bare[1].lower() == "how come" else bare[1], base.answer))
    if not _IS_A_CLAUSE.match(words) and (opener or re.match(rf"(?i){_PREPOSITION} ", words)):
        return _question(whole) if (whole := _with_fragment(words, base, before, scorers, goes_on)) else text
    asked = parse_question(words)
    if that := _THAT.search(asked.masked) if not asked.aside else None:
        is_object = that.end() == len(words) and not re.search(rf"(?i)\b{AUXILIARY} $", words[: that.start()])
        return _question(
            words[: that.start()] + (before.embedded if is_object else before.matter) + words[that.end() :]
        )
    pronoun = _PRONOUN.search(asked.masked) if not asked.aside else None
    # What it points to may stand in the follow-up itself.
    if pronoun and not re.search(r"(?i)\b(?:the|an?|my|our) \w|ǂ", asked.masked[: pronoun.start()]):
        is_ours = pronoun["person"] or goes_on or len(stems_of(words)) < 3
        if is_ours and (name := _meant_by(pronoun, thread[-1], base, before)):
            return _question(words[: pronoun.start()] + name + words[pronoun.end() :])
    if goes_on and not asked.named and before.question.named:
        return _question(f"{words} for {before.question.named[-1]}")
    return _question(words) if opener else text


def _opened(text: str) -> tuple[str, str]:
    opener = _OPENER.match(text := " ".join(text.split()))
    assert opener
    return opener[0], text[opener.end() :].rstrip("?.! ")


def _only_points_back(text: str) -> bool:
    return bool(_BARE.match(words := _opened(text)[1]) or _THAT.search(words))


def _question(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}?"


def _with_fragment(fragment: str, base: Turn, before: Asked, scorers: Scorers, goes_on: bool) -> str | None:
    """The earlier question, with the fragment in the place of its like, or else at its end."""
    whole, question = before.text, before.question
    lead = re.match(rf"(?i)({_PREPOSITION}) ", fragment)
    preposition, phrase = (lead[1].lower(), fragment[lead.end() :]) if lead else ("", fragment)
    phrase = _RELATIVE.sub(lambda found: _counted_from(base.time, found) or found[0], phrase)
    own = parse_question(f"by {phrase}")
    if times := periods_in(f"in {phrase}" if phrase.lower() in MONTHS else own.masked.replace("by", "in", 1)):
        if not (old := question.times[-1:]):
            return f"{whole} {preposition or ('on' if times[0].day else 'in')} {phrase}"
        # "And in April?" keeps its year, and "And in 2023?" its month.
        if old[0].month and old[0].year and phrase.isdecimal():
            return whole.replace(str(old[0].year), phrase)
        year = f" {old[0].year}" if old[0].year and not times[0].year else ""
        return whole[: old[0].start] + phrase + year + whole[old[0].end :]
    spans = list(question.names) if own.named and question.names else content_runs(question)
    if spans and (best := _peer(phrase, preposition, whole, spans, scorers, sure=bool(own.named and question.names))):
        start = best[0] - len(article[0]) if (article := re.search(r"\b(?:the|an?) $", whole[: best[0]])) else best[0]
        keeps_article = not re.match(r"(?i)(?:the|an?|my|our) ", phrase)
        return whole[: best[0] if keeps_article else start] + phrase + whole[best[1] :]
    return f"{whole} {preposition or 'for'} {phrase}" if preposition or goes_on else None


def _peer(
    phrase: str, preposition: str, whole: str, spans: Sequence[tuple[int, int]], scorers: Scorers, *, sure: bool
) -> tuple[int, int] | None:
    cosines = scorers.embed([whole[start:end] for start, end in spans]) @ scorers.embed([phrase])[0]
    follows = (preposition and re.search(rf"\b{preposition} (?:the |an? )?$", whole[:start]) for start, _ in spans)
    worth = [float(cosine) + SAME_PREPOSITION * bool(same) for cosine, same in zip(cosines, follows, strict=True)]
    return spans[worth.index(max(worth))] if sure or max(worth) >= A_PEER else None


def _counted_from(time: Time | None, relative: re.Match[str]) -> str | None:
    step = -1 if relative[2] or relative[3] else 1
    if not time or (relative[1] or relative[4]).lower() == "year":
        return str(time.year + step) if time and time.year else None
    years, month = divmod(time.month - 1 + step, 12) if time.month else (0, None)
    return None if month is None else f"{MONTHS[month].title()} {time.year + years if time.year else ''}".strip()


def _meant_by(pronoun: re.Match[str], last: Turn, base: Turn, before: Asked) -> str | None:
    word = pronoun[0].lower()
    answered = [name for turn in (last, base) for name in parse_question(f"by {turn.answer or ''}").named[:1]]
    # An answer's first word may have its capital from the sentence that it began.
    answered = [name for name in answered if stems_of(name)]
    if pronoun["person"] or word == "there":
        name = next(iter(answered + before.question.named), None)
    else:
        is_a_thing = word in ("it", "its") and before.opening.lower() in ("who", "whom", "when", "where")
        is_short = len((base.answer or "").split()) <= 5
        name = answered[-1] if answered and is_short and not is_a_thing else before.thing
    is_owner = word in ("his", "its", "their") or (word == "her" and pronoun.end() < len(pronoun.string))
    return name and (f"at {name}" if word == "there" else name + "'s" * is_owner)
