"""Carries out the user's steering commands."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from workstation.research.bench import Workbench
from workstation.research.planning import plan, replan, restate
from workstation.research.state import State, Work
from workstation.runs.budget import limits_for
from workstation.runs.events import Event, PlanChanged, Steered
from workstation.runs.plan import ROOT
from workstation.runs.steering import Command

POLL_SECONDS = 0.05


def take_commands(bench: Workbench, state: State) -> Generator[Event, None, State]:
    """Waits out a pause. Commands are journalled by cycle, so that a resumed run is steered as it was before."""
    steering, key = bench.steering, ("commands", bench.budget.cycles)
    given = bench.journal.recall(key, list[Command]) or []
    state = yield from _apply(bench, state, given)
    with bench.budget.stopped_clock():
        while True:
            paused = steering.paused
            if commands := steering.take():
                given += commands
                bench.journal.record(key, list[Command], given)
                state = yield from _apply(bench, state, commands)
            if not paused:
                return state
            steering.wait(POLL_SECONDS)


def wait_out_a_pause(bench: Workbench) -> None:
    with bench.budget.stopped_clock():
        while bench.steering.paused:
            bench.steering.wait(POLL_SECONDS)


def added_topics(bench: Workbench, state: State, after_cycle: int) -> Iterator[tuple[str, Work]]:
    """What the user typed to add a topic after that cycle, with the topic, unless they took it back at once."""
    given, typed = bench.journal.recall(("commands", after_cycle), list[Command]) or [], dict(state.typed)
    changed = {command.target for command in given if command.action in ("edit", "drop")}
    for command in given:
        if command.action == "add" and command.text in typed and typed[command.text] not in changed:
            yield command.text, state[typed[command.text]]


def _apply(bench: Workbench, state: State, commands: list[Command]) -> Generator[Event, None, State]:
    for command in commands:
        state, said = _carry_out(bench, state, command)
        yield Steered(said)
    if commands:
        state = replan(bench, state)
        yield PlanChanged(state.topics)
    return state


def _carry_out(bench: Workbench, state: State, command: Command) -> tuple[State, str]:
    if command.action == "deeper":
        state = replace(state, depth="standard" if state.depth == "quick" else "deep")
        bench.budget.limits = limits_for(bench.settings.research, state.depth)
        return state, f"Going deeper: the depth is now {state.depth}."
    if command.action in ("like", "exclude"):
        return _rate_source(bench, state, command.target, liked=command.action == "like")
    if command.action in ("add", "edit") and not command.text.strip():
        return state, "A topic cannot be empty."
    if command.action == "add":
        _prefer(bench, command.text, liked=True)
        state = replace(state, typed=(*state.typed, (command.text, f"t{len(state.works)}")))
        return plan(bench, state, command.text, state.root), f"Added the topic: {command.text}"
    work = next((one for one in state.works if one.id == command.target), None)
    if work is None:
        return state, f"There is no topic {command.target}."
    if command.action == "favour":
        _prefer(bench, work.topic.text, liked=True)
        favoured = (one.shown(favoured=True) for one in (work, *state.below(work)))
        return state.put(*favoured), f"Favouring the topic: {work.topic.text}"
    if work.id == ROOT:
        return state, "The question itself cannot be changed or dropped. Wrap up, and ask again."
    state = state.put(*(one.shown(status="irrelevant") for one in (work, *state.below(work))))
    if command.action == "edit":
        step = replace(work.step, text=command.text, parts=(), join=None)
        return state.put(restate(bench, work, step)), f"Changed the topic to: {command.text}"
    _prefer(bench, work.topic.text, liked=False)
    return state, f"Dropped the topic: {work.topic.text}"


def _prefer(bench: Workbench, text: str, *, liked: bool) -> None:
    bench.compass.prefer(bench.scorers.embed([text], query=True)[0], liked=liked)


def _rate_source(bench: Workbench, state: State, document: str, *, liked: bool) -> tuple[State, str]:
    passages = [hit.passage for work in state.works for hit in work.hits if hit.passage.document.id == document]
    if passages:
        bench.compass.prefer(bench.scorers.embed([passages[0].in_context])[0], liked=liked)
    name = passages[0].document.name if passages else document
    if liked:
        return replace(state, liked=state.liked | {document}), f"Liked the source {name}."
    state = replace(
        state, excluded=state.excluded | {document}, works=tuple(_without(one, document) for one in state.works)
    )
    return state, f"Excluded the source {name}."


def _without(work: Work, document: str) -> Work:
    """A step that has met the document is read again."""
    hits = tuple(hit for hit in work.hits if hit.passage.document.id != document)
    claims = work.outcome.claims if work.outcome else ()
    if hits == work.hits and all(one.passage.document.id != document for claim in claims for one in claim.evidence):
        return work
    via = {key: lead for key, lead in work.via.items() if all(one.document.id != document for one in lead.path)}
    kept = work.topic, work.step, work.question, work.scope, work.pending, work.sent
    return Work(*kept, hits, work.useful, work.leads, via, unread=True)
