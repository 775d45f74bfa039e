"""A question that looks narrow is a survey where many sources each have a part of its answer."""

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


def widened(bench: Workbench, work: Work) -> Work | None:
    """For a reason, a method or a list that has been read. A procedure keeps its steps, and a list its names."""
    found = work.outcome
    if work.step.form not in ("account", "list") or work.topic.author != "user" or work.scope.strict or not work.hits:
        return None
    if found and (found.steps or found.conflicts or _is_itemised(bench, work)):
        return None
    is_told = found is not None and (work.step.form == "account" or shape_of(found.answer or "") == "name")
    passages = _bearing(bench, work, by_cosine=not is_told)
    firsts = {one.document: Evidence(one, one.start, one.end) for one in reversed(passages)}
    if count_origins(with_origins(list(firsts.values()), bench.text_of)) < SEVERAL + is_told:
        return None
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
