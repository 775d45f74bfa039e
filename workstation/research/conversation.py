"""What a follow-up asks, given the runs before it."""

from collections.abc import Sequence

from workstation.research.bench import Workbench
from workstation.roles.protocols import Turn
from workstation.runs.result import Run
from workstation.text.questions import parse_question
from workstation.text.sentences import date_of
from workstation.text.times import from_iso, periods_in
from workstation.text.words import stems_of

SEARCHED = 6
# In the reranker's logits: a passage this near the best suits the words as well.
AS_GOOD = 3.0


def stand_alone(bench: Workbench, text: str, thread: Sequence[Run]) -> str:
    """`thread` has the earliest run first."""
    if not (runs := [run for run in thread if not run.table]):
        return text
    goes_on = bench.journal.once(("goes on", text), bool, lambda: _goes_on(bench, text, runs[-1]))
    return bench.team.planner.restate(text, [_turn(run) for run in runs], goes_on=goes_on)


def _turn(run: Run) -> Turn:
    """Its time is the one that was asked about, or else that of what answered."""
    quoted = [claim.evidence[0] for claim in run.claims[:1]]
    times = [*parse_question(run.question).times[-1:], *periods_in(run.answer or "")]
    times += [time for one in quoted for time in periods_in(one.quote) if time.year]
    times += [from_iso(date) for one in quoted if (date := date_of(one.passage.document))]
    return Turn(run.asked or run.question, run.question, run.answer, next(iter(times), None))


def _goes_on(bench: Workbench, text: str, earlier: Run) -> bool:
    """Whether a passage that suits the words alone is from where the earlier answer was, and has its subject's name."""
    passages = [hit.passage for hit in bench.shelf.search(text, limit=SEARCHED)]
    if not passages or not bench.earlier:
        return False
    scores, homes = (
        bench.scorers.rerank(text, [one.in_context for one in passages]),
        {one.document.id for one in bench.earlier},
    )
    name = stems_of(" ".join(parse_question(earlier.question).named[-1:]))
    return any(
        score >= max(scores) - AS_GOOD
        and one.document.id in homes
        and name <= stems_of(f"{one.document.name} {one.in_context}")
        for one, score in zip(passages, scores, strict=True)
    )
