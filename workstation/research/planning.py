"""Turns a Planner's steps into topics, lets each begin when its turn comes, and joins their answers."""

from dataclasses import replace

from workstation.core.documents import Hit
from workstation.evidence.joining import join
from workstation.evidence.outcome import Outcome, Part
from workstation.research.bench import Workbench
from workstation.research.queries import first_queries
from workstation.research.scope import Scope, find_scope
from workstation.research.state import State, Work
from workstation.research.survey.aim import aimed
from workstation.roles.built_in.revisions import Revision
from workstation.roles.built_in.shapes import plan_survey
from workstation.roles.protocols import EARLIER_ANSWER, LISTS, Step
from workstation.runs.plan import ROOT, Author, Operation, Status, Topic
from workstation.text.answers import is_figure
from workstation.text.names import names_within


def plan(bench: Workbench, state: State, text: str, parent: Work | None = None) -> State:
    """With a question of the user's, and the steps that it is made of."""
    if bench.revision and not parent:
        return _revised(bench, state, bench.revision)
    step = bench.plans[text] = bench.plans.get(text) or bench.team.planner.plan(bench.parse(text))
    if step.join == "last" and not bench.settings.research.follow_leads:
        step = replace(step, parts=(), join=None)
    return _add(bench, state, step, parent, "user")


def _revised(bench: Workbench, state: State, revision: Revision) -> State:
    """The earlier survey again, beginning from its evidence."""
    step = replace(plan_survey(bench.parse(revision.question), bench.scorers), parts=())
    if revision.heading:
        step = Step(revision.question, "survey", subject=revision.heading)
    work = _add(bench, state, step, None, "user").root
    passages = list({one.id: one for one in bench.earlier}.values())
    scores = bench.scorers.rerank(revision.question, [one.in_context for one in passages])
    hits = tuple(sorted(map(Hit, passages, scores), key=lambda hit: -hit.score))
    work = replace(work, hits=hits, useful=frozenset(one.id for one in passages), unread=not revision.searches)
    return state.put(replace(work, scope=Scope(revision.documents, strict=True)) if revision.documents else work)


def restate(bench: Workbench, work: Work, step: Step) -> Work:
    """The work begun afresh, in its old place in the plan."""
    topic = replace(work.topic, text=step.text, status="open", answer=None, uses=0)
    question = bench.parse(step.text)
    return Work(topic, step, question, find_scope(question, bench.shelf))


def replan(bench: Workbench, state: State) -> State:
    """Gives its first queries to each step whose turn has come, and says how each stands."""
    for work in reversed(state.works):
        if work.topic.status != "irrelevant" and not (work.sent or work.pending) and _may_begin(bench, state, work):
            work = _filled_in(bench, state, work)
            state = state.put(replace(work, pending=first_queries(bench, state, work)))
    for work in reversed(state.works):
        if work.topic.status != "irrelevant":
            found = conclude(bench, state, work)
            state = state.put(work.shown(status=_status(bench, state, work, found), answer=found and found.answer))
    return state


def fall_back(bench: Workbench, state: State) -> State:
    """Gives each of the user's questions that is still open its doubtful answer, if it has one."""
    open_ones = (work for work in state.asked if work.reserve and not conclude(bench, state, work))
    return state.put(*(replace(work, outcome=work.reserve) for work in open_ones))


def conclude(bench: Workbench, state: State, work: Work) -> Outcome | None:
    if work.step.join in (None, "each") or work.outcome:
        return work.outcome
    found = [(one, conclude(bench, state, one)) for one in state.parts(work)]
    parts = [Part(one.id, one.topic.text, one.step.label, outcome) for one, outcome in found if outcome]
    is_whole = len(parts) == len(found) and all(one.topic.status != "irrelevant" for one, _ in found)
    return join(work.step, work.question, parts, bench.scorers) if parts and is_whole else None


def _add(bench: Workbench, state: State, step: Step, parent: Work | None, author: Author) -> State:
    question = bench.parse(step.text)
    scope = parent.scope if parent and step.form == "survey" and author != "user" else find_scope(question, bench.shelf)
    if step.form == "survey" and author == "user":
        step, scope = aimed(bench, step, scope)
    private = parent.topic.private if parent else bool(bench.earlier)
    place = f"t{len(state.works)}", step.text, _operation(step), parent.id if parent else None
    work = Work(Topic(*place, author=author, private=private, label=step.label), step, question, scope)
    state = state.put(work)
    for part in step.parts:
        state = _add(
            bench, state, part, work, "user" if step.join == "each" else "model" if part.by_model else "planner"
        )
    return state


def _operation(step: Step) -> Operation:
    if step.join in ("formula", "interval"):
        return "calculate"
    if step.join not in (None, "each", "last"):
        return "compare"
    is_list = step.form == "list" or (step.form == "documents" and step.listing in LISTS)
    return "survey" if step.form == "survey" else "collect" if is_list else "look_up"


def _may_begin(bench: Workbench, state: State, work: Work) -> bool:
    if work.step.join == "each" or (work.id == ROOT and bench.revision and not bench.revision.searches):
        return False
    if work.step.join:
        # The question is read as a whole only if its parts come to nothing.
        return not _is_waiting(bench, state, work) and conclude(bench, state, work) is None
    if (pool := state.pool_of(work)) is not work:
        return pool.outcome is not None
    answers = [found.answer if found else None for found in _needed(bench, state, work).values()]
    # Grammar cannot tell a description of something named from one of anything else. Its answer can.
    return all(answer and (work.step.by_model or names_within(answer)) for answer in answers)


def _needed(bench: Workbench, state: State, work: Work) -> dict[str, Outcome | None]:
    """The earlier answers that its text refers to. In the user's own words, "#1" is no such reference."""
    parent = state[work.topic.parent] if work.topic.parent and work.topic.author != "user" else None
    if not parent or not (parent.step.by_model or parent.step.join == "last"):
        return {}
    siblings = state.parts(parent)
    numbers = (n for n in EARLIER_ANSWER.findall(work.step.text) if 0 < int(n) <= len(siblings))
    return {n: conclude(bench, state, siblings[int(n) - 1]) for n in numbers if siblings[int(n) - 1].id != work.id}


def _filled_in(bench: Workbench, state: State, work: Work) -> Work:
    answers = {n: _its_name(str(found.answer)) for n, found in _needed(bench, state, work).items() if found}
    if not answers:
        return work
    text = EARLIER_ANSWER.sub(lambda match: answers.get(match[1], match[0]), work.step.text)
    return restate(bench, work, replace(work.step, text=text)).shown(operation="follow", private=bench.private)


def _its_name(answer: str) -> str:
    """Of "the Irish builder Dunmore Marine", the next step needs only the name."""
    names = names_within(answer)
    return names[-1] if names and answer.endswith(names[-1]) and "," not in answer and not is_figure(answer) else answer


def _is_waiting(bench: Workbench, state: State, work: Work) -> bool:
    return any(one.is_busy for one in state.below(work))


def _status(bench: Workbench, state: State, work: Work, found: Outcome | None) -> Status:
    if work.step.join == "each":
        statuses = {one.topic.status for one in state.works if one.topic.parent == work.id} - {"irrelevant"}
        return statuses.pop() if len(statuses) == 1 else "partial"
    pool = state.pool_of(work)
    if pool is not work:
        is_covered = (
            any(claim.evidence[0].passage.id in work.useful for claim in pool.outcome.claims) if pool.outcome else False
        )
        is_due = work.is_busy or (not work.sent and pool.is_busy)
        return "answered" if is_covered else "open" if is_due else "irrelevant"
    if found:
        return "partial" if work.step.form == "survey" and _is_waiting(bench, state, work) else "answered"
    if work.is_busy or _is_waiting(bench, state, work):
        return "partial" if work.sent or any(one.sent for one in state.below(work)) else "open"
    parent = state[work.topic.parent] if work.topic.parent and work.topic.author != "user" else None
    if parent and parent.outcome:
        return "irrelevant"
    return "open" if parent and not work.sent and _is_waiting(bench, state, parent) else "no_sources"
