"""Which topics come next, how the run measures up, and what it still lacks."""

from dataclasses import replace

from workstation.core.claims import Claim
from workstation.evidence.outcome import Outcome
from workstation.research.bench import Workbench
from workstation.research.planning import conclude
from workstation.research.state import State, Work
from workstation.runs.metrics import Metrics, measure, targets_for
from workstation.runs.stopping import Standing, StopReason, stop_reason
from workstation.text.words import STOP_WORDS, plain_words


def rank_topics(bench: Workbench, state: State) -> list[Work]:
    """Every step that has something to do, by falling priority."""
    busy = [work for work in state.works if work.is_busy]
    if len(busy) < 2:
        return busy
    vectors = bench.scorers.embed([work.topic.text for work in busy], query=True)
    priority = {
        work.id: bench.compass.priority(vector, work.topic.uses, favoured=work.topic.favoured)
        for work, vector in zip(busy, vectors, strict=True)
    }
    return sorted(busy, key=lambda work: -priority[work.id])


def conclusions(bench: Workbench, state: State) -> list[tuple[Work, Outcome | None]]:
    return [(work, conclude(bench, state, work)) for work in state.asked]


def claims_in_hand(bench: Workbench, state: State) -> list[Claim]:
    return [claim for _, found in conclusions(bench, state) if found for claim in found.all_claims]


def current_metrics(bench: Workbench, state: State) -> Metrics:
    covered = None
    if state.root.step.form == "survey":
        # A dimension that was searched for in vain does not fit the subject.
        statuses = [one.topic.status for one in state.parts(state.root) if one.topic.status != "irrelevant"]
        covered = statuses.count("answered") / len(statuses) if statuses else 1.0
    metrics = measure(state.topics, claims_in_hand(bench, state), covered)
    outline = state.root.outcome.outline if state.root.outcome else None
    return replace(metrics, comprehensiveness=outline.share) if outline and outline.share is not None else metrics


def reason_to_stop(bench: Workbench, state: State) -> StopReason | None:
    settings, budget, metrics = bench.settings.research, bench.budget, current_metrics(bench, state)
    busy = [work for work in state.works if work.is_busy]
    moves = {query.move for work in busy for query in work.pending}
    counted = [topic for topic in state.topics if topic.status != "irrelevant"]
    # A private fact often has one source only. Once corroborating it has been tried, it no longer holds the run up.
    tested = metrics if moves & {"corroborate", "reconcile"} else replace(metrics, consensus=1.0)
    return stop_reason(
        Standing(
            depth=state.depth,
            min_cycles=settings.min_cycles,
            max_cycles=budget.limits.cycles,
            min_gain=settings.min_gain,
            gains=state.gains,
            claims=len(claims_in_hand(bench, state)),
            targets_met=tested.meet(targets_for(settings)),
            answered_share=sum(topic.status == "answered" for topic in counted) / len(counted),
            untried="follow" in moves or any(not one.sent or (one.growing and one.step.form == "list") for one in busy),
            queries_left=bool(busy),
            out_of_budget=bool(budget.cycles and budget.exhausted()),
            wrap_up=bench.steering.stopping.is_set(),
        )
    )


def steer_by_evidence(bench: Workbench, state: State, new_claims: list[Claim]) -> str:
    """Brings the gap and the trajectory up to date, and returns the gap in words."""
    compass, embed = bench.compass, bench.scorers.embed
    compass.explore = max(0.0, 1 - bench.budget.cycles / bench.budget.limits.cycles)
    waiting = [work for work in state.works if not work.topic.settled or work.growing]
    if not waiting:
        compass.gap = None
        return ""
    compass.advance(embed([claim.text for claim in new_claims]))
    held = [claim.text for claim in claims_in_hand(bench, state)]
    topics = embed([work.topic.text for work in waiting], query=True)
    compass.find_gap(topics, embed(held or [one.quote for work in waiting for one in work.closest[:1]]))
    if compass.gap is None:
        return waiting[0].topic.text
    nearest = waiting[int((topics @ compass.gap).argmax())].topic
    terms = list(dict.fromkeys(word for word in plain_words(nearest.text) if word not in STOP_WORDS))[:12]
    ranked = sorted(zip(embed(terms, query=True) @ compass.gap, terms, strict=True), reverse=True)
    name = nearest.label if nearest.operation == "survey" and nearest.label else nearest.text
    return f"{name} ({', '.join(term for _, term in ranked[:3])})"
