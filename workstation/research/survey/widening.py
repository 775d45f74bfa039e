"""A question that looks narrow is a survey where many sources, or many turns of a talk, each have a part of it."""

from collections.abc import Sequence
from dataclasses import replace

from workstation.core.claims import Evidence
from workstation.core.documents import Passage
from workstation.evidence.origins import count_origins, with_origins
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.synthesis import BEARS_ON
from workstation.text.answers import shape_of

# So many origins must bear on it. One more is needed to give up a reason, a method or a name that the Reader has found.
SEVERAL = 2
# A passage bears on it if it is this near to the best, in the reranker's logits. The reranker is thrown by a misspelt
# or a chatty question, so this cosine does too.
WINDOW, NEAR = 7.0, 0.48
# A label that opens fewer lines may be a form's.
TURNS = 5


def widened(bench: Workbench, work: Work) -> Work | None:
    """For a reason, a method or a list that has been read. A procedure keeps its steps, and a list its names."""
    found = work.outcome
    if work.step.form not in ("account", "list") or work.topic.author != "user" or not work.hits:
        return None
    # Two reasons that clash are the answer. Two items that do are still only two of many.
    if found and (found.steps or (found.conflicts and not work.gathers) or _is_itemised(bench, work)):
        return None
    if _is_talk(bench, work):
        return _as_a_survey(work, [])
    if work.scope.strict:
        return None
    is_told = found is not None and (work.step.form == "account" or shape_of(found.answer or "") == "name")
    passages = _bearing(bench, work, by_cosine=not is_told)
    firsts = {one.document: Evidence(one, one.start, one.end) for one in reversed(passages)}
    if count_origins(with_origins(list(firsts.values()), bench.text_of)) < SEVERAL + is_told:
        return None
    return _as_a_survey(work, passages)


def _is_talk(bench: Workbench, work: Work) -> bool:
    """People give a reason over many turns, and no one of their sentences holds it."""
    nearest = [bench.sentence_at(one) for one in work.closest]
    return bool(nearest) and all(
        one.speaker and bench.text_of(one.document).count(f"{one.speaker}: ") >= TURNS for one in nearest
    )


def _as_a_survey(work: Work, passages: Sequence[Passage]) -> Work:
    useful = work.useful | {one.id for one in passages}
    wider = replace(work, step=replace(work.step, form="survey"), useful=useful, outcome=None, reserve=None)
    return wider.shown(operation="survey")


def _bearing(bench: Workbench, work: Work, *, by_cosine: bool) -> list[Passage]:
    floor, embed = max(BEARS_ON, work.hits[0].score - WINDOW), bench.scorers.embed
    hits = [hit for hit in work.hits if hit.passage.document.id not in bench.successors]
    bearing = [hit.passage for hit in hits if hit.score >= floor]
    if by_cosine and (rest := [hit.passage for hit in hits if hit.score < floor]):
        cosines = embed([one.in_context for one in rest]) @ embed([work.question.whole], query=True)[0]
        bearing += [one for one, cosine in zip(rest, cosines, strict=True) if cosine >= NEAR]
    return bearing


def _is_itemised(bench: Workbench, work: Work) -> bool:
    assert work.outcome
    if work.step.form == "list":
        shapes = [shape_of(one.answer or "") for one in work.outcome.claims]
        return 2 * shapes.count("name") > len(shapes) > 1 or any(
            one.evidence[0].passage.role == "table" for one in work.outcome.claims
        )
    return any(one.listed for one in map(bench.sentence_at, work.outcome.besides))
