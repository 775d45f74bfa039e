"""Carries out the user's steering commands."""

from collections.abc import Iterator
from dataclasses import replace

from workstation.core.claims import Assessment, Claim
from workstation.evidence.reconcile import reconcile
from workstation.research.budget import limits_for
from workstation.research.events import Event, PlanChanged, Steered
from workstation.research.inquiry import Inquiry
from workstation.research.plan import ROOT
from workstation.research.planner import plan
from workstation.research.scope import find_scope
from workstation.research.steering import Command
from workstation.research.track import Track

POLL_SECONDS = 0.05


def take_commands(inquiry: Inquiry, *, between_cycles: bool = True) -> Iterator[Event]:
    """Waits out a pause. Commands are journalled by cycle, so that a resumed run is steered as it was before."""
    steering, key = inquiry.steering, ("commands", inquiry.budget.cycles)
    given = (inquiry.journal.recall(key, list[Command]) or []) if between_cycles else []
    yield from _apply(inquiry, given)
    with inquiry.budget.stopped_clock():
        while True:
            paused = steering.paused
            if between_cycles and (commands := steering.take()):
                given += commands
                inquiry.journal.record(key, list[Command], given)
                yield from _apply(inquiry, commands)
            if not paused:
                return
            steering.wait(POLL_SECONDS)


def added_topics(inquiry: Inquiry, after_cycle: int) -> Iterator[tuple[str, Track]]:
    """What the user typed to add a topic after that cycle, with the topic, unless they took it back at once."""
    given = inquiry.journal.recall(("commands", after_cycle), list[Command]) or []
    changed = {command.target for command in given if command.action in ("edit", "drop")}
    for command in given:
        track = inquiry.typed.get(command.text) if command.action == "add" else None
        if track and track.id not in changed:
            yield command.text, track


def _apply(inquiry: Inquiry, commands: list[Command]) -> Iterator[Event]:
    for command in commands:
        yield Steered(_carry_out(inquiry, command))
    if commands:
        yield PlanChanged(inquiry.topics)


def _carry_out(inquiry: Inquiry, command: Command) -> str:
    if command.action == "deeper":
        inquiry.depth = "standard" if inquiry.depth == "quick" else "deep"
        inquiry.budget.limits = limits_for(inquiry.settings, inquiry.depth)
        return f"Going deeper: the depth is now {inquiry.depth}."
    if command.action in ("like", "exclude"):
        return _rate_source(inquiry, command.target, liked=command.action == "like")
    if command.action in ("add", "edit") and not command.text.strip():
        return "A topic cannot be empty."
    if command.action == "add":
        inquiry.typed[command.text] = plan(inquiry, command.text, inquiry.root)
        _prefer(inquiry, inquiry.typed[command.text], liked=True)
        return f"Added the topic: {command.text}"
    track = inquiry.tracks.get(command.target)
    if track is None:
        return f"There is no topic {command.target}."
    if command.action == "favour":
        for one in (track, *inquiry.below(track)):
            one.update(favoured=True)
        _prefer(inquiry, track, liked=True)
        return f"Favouring the topic: {track.topic.text}"
    if track.id == ROOT:
        return "The question itself cannot be changed or dropped. Wrap up, and ask again."
    if command.action == "edit":
        _reword(inquiry, track, command.text)
        return f"Changed the topic to: {command.text}"
    inquiry.drop(track)
    _prefer(inquiry, track, liked=False)
    return f"Dropped the topic: {track.topic.text}"


def _prefer(inquiry: Inquiry, track: Track, *, liked: bool) -> None:
    inquiry.compass.prefer(inquiry.embed([track.topic.text], query=True)[0], liked=liked)


def _reword(inquiry: Inquiry, track: Track, text: str) -> None:
    """The topic keeps its part in the plan, and starts afresh."""
    for child in inquiry.children(track):
        inquiry.drop(child)
    topic = replace(track.topic, text=text, status="open", answer=None, uses=0)
    question = inquiry.parse(text)
    kept = {name: getattr(track, name) for name in ("hops", "description", "lead", "later_steps", "figure")}
    inquiry.tracks[track.id] = Track(topic, question, find_scope(question, inquiry.shelf), **kept)


def _rate_source(inquiry: Inquiry, document_id: str, *, liked: bool) -> str:
    passages = [
        hit.passage
        for track in inquiry.tracks.values()
        for hit in track.ranked()
        if hit.passage.document.id == document_id
    ]
    (inquiry.liked if liked else inquiry.excluded).add(document_id)
    if passages:
        inquiry.compass.prefer(inquiry.embed([passages[0].in_context])[0], liked=liked)
    if not liked:
        for track in list(inquiry.tracks.values()):
            _forget(inquiry, track, document_id)
    return f"{'Liked' if liked else 'Excluded'} the source {passages[0].document.name if passages else document_id}."


def _forget(inquiry: Inquiry, track: Track, document_id: str) -> None:
    def rests_on_it(claim: Claim) -> bool:
        return any(evidence.passage.document.id == document_id for evidence in claim.evidence)

    track.hits = {key: hit for key, hit in track.hits.items() if hit.passage.document.id != document_id}
    track.findings = [one for one in track.findings if one.evidence.passage.document.id != document_id]
    track.leads = {
        name: lead for name, lead in track.leads.items() if lead.finding.evidence.passage.document.id != document_id
    }
    if track.lead and track.lead.finding.evidence.passage.document.id == document_id:
        inquiry.drop(track)
    if track.inferred and any(map(rests_on_it, track.inferred.claims)):
        track.inferred = None
    if track.topic.operation in ("look_up", "follow"):
        track.assessment = reconcile(track.question.text, track.findings, inquiry.context())
    else:
        track.assessment = Assessment(tuple(claim for claim in track.assessment.claims if not rests_on_it(claim)))
