"""What kind of conflict it is, which side to prefer, and why."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from workstation.core.claims import Conflict, Side
from workstation.core.documents import Document
from workstation.evidence.context import Context
from workstation.evidence.grouping import Group
from workstation.evidence.origins import is_second_hand
from workstation.evidence.rivals import are_versions
from workstation.evidence.timeline import is_before, is_correction, stated_on, tells_of_change
from workstation.text.questions import Question, is_past
from workstation.text.sentences import flat
from workstation.text.times import in_words
from workstation.text.words import stems_of

# A document is the record of a matter when its title has this much more of the question than the others' titles.
ON_THE_MATTER = 0.3

Choice = tuple[int, str] | None


def weigh(question: Question, sides: Sequence[Group], context: Context) -> Conflict:
    standing = _not_proposed(question, sides, context)
    changed = not standing and _changed(question, sides, context)
    choices = (
        standing,
        _in_force(question, sides, context) if changed else None,
        _not_superseded(sides, context),
        _by_authority(sides, context),
        _newest(sides) if changed else _corrected(sides),
        _by_majority(sides),
        _first_hand(question, sides),
    )
    preferred, reason = next(filter(None, choices), (None, "Nothing in the sources settles it."))
    shown = tuple(Side(side.answer, side.evidence, side.origins) for side in sides)
    return Conflict("changed_over_time" if changed else "disagreement", shown, preferred, reason)


def dates_of(side: Group) -> list[str]:
    return sorted(filter(None, map(stated_on, side.evidence)))


def is_only_proposed(question: Question, side: Group, context: Context) -> bool:
    """Whether a record of some day puts it forward, where the question asks what is so."""
    stage = context.judge.stage
    is_proposed = all(stated_on(one) and stage(flat(one)) == "proposal" for one in side.evidence)
    return is_proposed and stage(question.text) != "proposal"


def _not_proposed(question: Question, sides: Sequence[Group], context: Context) -> Choice:
    index = _only_best(sides, lambda side: not is_only_proposed(question, side, context))
    return None if index is None else (index, "The other was only proposed.")


def _changed(question: Question, sides: Sequence[Group], context: Context) -> bool:
    """Accounts of one past event disagree, whenever they were written. A state of affairs can change."""
    if any(are_versions(sides[0], other, context) for other in sides[1:]):
        return True
    newest = _newest(sides)
    if newest is None or (is_past(question.text) and not question.times):
        return False
    later = sides[newest[0]]
    if any(map(is_correction, later.evidence)):
        return False
    if any(map(tells_of_change, later.evidence)):
        return True
    # Without a word of change, a few weeks between two documents are too little to explain a difference.
    apart = all(is_before(dates_of(side)[-1][:7], dates_of(later)[-1]) for side in sides if side is not later)
    return apart and not any(is_past(side.best.evidence.quote) for side in sides)


def _only_best(sides: Sequence[Group], score: Callable[[Group], float]) -> int | None:
    scores = [score(side) for side in sides]
    return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None


def _in_force(question: Question, sides: Sequence[Group], context: Context) -> Choice:
    """The side that held at the time asked about, or today if a newer one has yet to take effect."""
    years = [time for time in question.times if time.year]
    then = years[-1].last_day if years else context.today.isoformat()
    begun = {n: dates_of(side)[0] for n, side in enumerate(sides) if dates_of(side) and dates_of(side)[0] <= then}
    if not begun or not (years or any(dates_of(side)[:1] > [then] for side in sides)):
        return None
    index = max(begun, key=begun.__getitem__)
    when = question.text[years[-1].start : years[-1].end] if years else "today"
    return index, f"It dates from {in_words(begun[index])}, so it is the one that held as of {when}."


def _not_superseded(sides: Sequence[Group], context: Context) -> Choice:
    index = _only_best(sides, lambda side: any(one.id not in context.successors for one in side.documents))
    if index is None:
        return None
    old = next(side for n, side in enumerate(sides) if n != index).documents[0]
    return index, f"{old.name} is superseded: {context.successors[old.id].reason}."


def _by_authority(sides: Sequence[Group], context: Context) -> Choice:
    ranking = context.settings.authority
    index = _only_best(sides, lambda side: -min(authority_rank(one, ranking) for one in side.documents))
    if index is None:
        return None
    best = min(sides[index].documents, key=lambda document: authority_rank(document, ranking))
    return index, f"Your settings rank {best.name} above the other sources."


def authority_rank(document: Document, ranking: Sequence[str]) -> int:
    """Its place in the user's ranking, from 0."""
    places = (place for place, entry in enumerate(ranking) if entry != "*" and _is_under(document, entry))
    return next(places, ranking.index("*") if "*" in ranking else len(ranking))


def _is_under(document: Document, entry: str) -> bool:
    if document.url:
        url, wanted = urlsplit(document.url.lower()), urlsplit("//" + entry.lower().split("://")[-1])
        return f".{url.hostname}".endswith(f".{wanted.hostname}") and url.path.startswith(wanted.path)
    path = PurePath(document.path or "").as_posix().casefold()
    folder = (Path(entry).expanduser() if entry.startswith("~/") else PurePath(entry)).as_posix().casefold().strip("/")
    return f"/{folder}/" in f"/{path}/" or fnmatch(path, f"*/{folder}")


def _newest(sides: Sequence[Group]) -> Choice:
    if not all(map(dates_of, sides)):
        return None
    latest = [dates_of(side)[-1] for side in sides]
    index = latest.index(max(latest))
    if all(is_before(other, latest[index]) for n, other in enumerate(latest) if n != index):
        return index, f"It is the most recent, from {in_words(latest[index])}."
    return None


def _corrected(sides: Sequence[Group]) -> Choice:
    index = _only_best(sides, lambda side: any(map(is_correction, side.evidence)))
    return None if index is None else (index, "It is given as a correction.")


def _by_majority(sides: Sequence[Group]) -> Choice:
    index = _only_best(sides, lambda side: side.origins)
    if index is None:
        return None
    other = max((side for n, side in enumerate(sides) if n != index), key=lambda side: side.origins)
    copies = f", found in {len(other.documents)} documents" if len(other.documents) > other.origins else ""
    return index, f"{sides[index].origins} independent origins give it, against {other.origins}{copies}."


def _first_hand(question: Question, sides: Sequence[Group]) -> Choice:
    index = _only_best(sides, lambda side: not all(map(is_second_hand, side.evidence)))
    if index is not None:
        return index, "It is a first-hand account; the other repeats what someone said."
    asked = question.words
    titles = [
        max(len(asked & stems_of(one.meta.title)) for one in side.documents) / len(asked or "?") for side in sides
    ]
    second, first = sorted(titles)[-2:]
    if first - second >= ON_THE_MATTER and second == 0:
        index = titles.index(first)
        return index, f"{sides[index].documents[0].name} is the record of this matter; the other only mentions it."
    return None
