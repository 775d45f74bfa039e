"""A matter over time: a timeline that tells proposal, decision and reversal apart, and where the matter stands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from workstation.core.wording import count, listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.state import Work
from workstation.research.survey.points import claim_for, telling
from workstation.roles.protocols import Stage
from workstation.text.questions import is_past
from workstation.text.sentences import Sentence, date_of, flat
from workstation.text.times import find_times, from_iso, in_words

# Each day's best few sentences go to the Judge, and at most so many in all.
A_DAY, MOST_STAGED = 3, 70
# An agenda item draws all that stands under it, so a sentence's own cosine to the subject counts for this much.
ITS_OWN = 0.3
# A day whose best sentence is this far below the best of all, in merit, is about something else.
WINDOW = 0.45
# What a sentence gains for moving the matter on, and for being from the first or the last day.
WORTH: dict[Stage, float] = {
    "decision": 0.25,
    "reversal": 0.3,
    "proposal": 0.15,
    "action": 0.03,
    "open": 0.03,
    "fact": 0,
}
AT_AN_END = 1.0
NAMES: dict[Stage, str] = {"proposal": "proposal", "decision": "decision", "reversal": "reversal", "open": "left open"}


@dataclass(frozen=True, slots=True)
class _Event:
    day: str
    stage: Stage
    sentence: Sentence
    merit: float


def history(bench: Workbench, work: Work, pool: Sequence[Ranked], words: int) -> Outline | None:
    """None if the sources have fewer than two days for it."""
    days = _by_day(work, _by_own_words(bench, work, pool))
    if len(days) < 2:
        return None
    events = sorted(_events(bench, days, words), key=lambda one: (one.day, one.sentence.id))
    entries = [
        Entry(claim_for(bench, work.question, one.sentence), in_words(one.day), NAMES.get(one.stage, ""))
        for one in events
    ]
    settled = [n for n, one in enumerate(events) if one.stage in ("decision", "reversal")][-1:]
    standing = [replace(entries[n], label=f"Last {events[n].stage}, {entries[n].label}:", note="") for n in settled]
    last = max(range(len(events)), key=lambda n: (events[n].day, events[n].merit))
    if not settled or events[settled[0]].day < events[last].day:
        standing.append(replace(entries[last], label=f"Latest word, {entries[last].label}:"))
    if not settled:
        standing.append(Entry(None, text="No entry was recognised as a decision."))
    chapters = (
        Chapter("Timeline", tuple(entries), ("Date", "What the sources record")),
        Chapter("Where the matter stands", tuple(standing), verbatim=True),
    )
    stages = [one.stage for one in events]
    among = listed([count(stages.count(one), one) for one in ("proposal", "decision", "reversal") if one in stages])
    lead = f"The timeline has {count(len(entries), 'entry', 'entries')}, from {entries[0].label} to {entries[-1].label}"
    return Outline(chapters, lead=lead + f", with {among}" * bool(among) + ".", upshot=standing[0].claim)


def _by_own_words(bench: Workbench, work: Work, pool: Sequence[Ranked]) -> list[Ranked]:
    embed = bench.scorers.embed
    cosines = embed([one.sentence.text for one in pool]) @ embed([work.step.subject], query=True)[0]
    weighed = (replace(one, merit=one.merit + ITS_OWN * float(own)) for one, own in zip(pool, cosines, strict=True))
    return sorted(weighed, key=lambda one: -one.merit)


def _events(bench: Workbench, days: Mapping[str, Sequence[Ranked]], words: int) -> Iterator[_Event]:
    """Each day's most telling sentence, and any other that moves the matter on, as far as the words go."""
    ends = min(days), max(days)
    order = sorted(days, key=lambda day: day not in ends)
    some = [(day, one) for rank in range(A_DAY) for day in order for one in days[day][rank : rank + 1]][:MOST_STAGED]
    stages = [bench.team.judge.stage(flat(one.sentence.evidence)) for _, one in some]
    found = [
        _Event(day, stage, one.sentence, one.merit + WORTH[stage])
        for (day, one), stage in zip(some, stages, strict=True)
    ]
    best = {one.day: one for one in sorted(found, key=lambda one: one.merit)}
    kept = [one for one in found if one is best[one.day] or one.stage in ("proposal", "decision", "reversal")]
    ranked = [
        Ranked(one.sentence, one.merit + AT_AN_END * (one.day in ends and one is best[one.day]), 0) for one in kept
    ]
    known = {(one.sentence.document, one.sentence.evidence.end): one for one in kept}
    for one in telling(bench, ranked, words):
        yield replace(known[one.sentence.document, one.sentence.evidence.end], sentence=one.sentence)


def _by_day(work: Work, pool: Sequence[Ranked]) -> dict[str, list[Ranked]]:
    """The best first. What is carried over word for word, as minutes do, counts on its first day."""
    dated = [(day, one) for one in pool if one.merit >= pool[0].merit - WINDOW and (day := _day_of(one.sentence))]
    if len(asked := [time for time in work.question.times if time.year]) == 1 and " since " not in work.question.text:
        dated = [(day, one) for day, one in dated if asked[0].agrees(from_iso(day))]
    first = {one.sentence.text: day for day, one in sorted(dated, key=lambda pair: pair[0], reverse=True)}
    days: dict[str, list[Ranked]] = {}
    for day, one in dated:
        if first[one.sentence.text] == day:
            days.setdefault(day, []).append(one)
    return days


def _day_of(sentence: Sentence) -> str | None:
    """The one time that it tells of, if that is past or the document has no date. Else the day of writing."""
    written, times = date_of(sentence.document), [one for one in find_times(sentence.text) if one.year]
    if len(times) != 1:
        return written and written[:10]
    own = "-".join(f"{part:02}" for part in (times[0].year, times[0].month, times[0].day) if part)
    return own if not written or (times[0].month and own < written[:10] and is_past(sentence.text)) else written[:10]
