"""A question that looks narrow is a survey where many sources each have a part of its answer."""

from dataclasses import replace

from workstation.core.claims import Evidence
from workstation.evidence.origins import count_origins, with_origins
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.synthesis import BEARS_ON
from workstation.text.answers import shape_of

# So many origins must bear on it, each with a passage that is this near to the best, in the reranker's logits.
MANY, WINDOW = 3, 7.0


def widened(bench: Workbench, work: Work) -> Work | None:
    """For a reason, a method or a list that has been read. A procedure keeps its steps, and a list its names."""
    found = work.outcome
    if work.step.form not in ("account", "list") or work.topic.author != "user" or work.scope.strict or not work.hits:
        return None
    if found and (found.steps or found.conflicts or _is_itemised(bench, work)):
        return None
    floor = max(BEARS_ON, work.hits[0].score - WINDOW)
    passages = [
        hit.passage for hit in work.hits if hit.score >= floor and hit.passage.document.id not in bench.successors
    ]
    firsts = {one.document: Evidence(one, one.start, one.end) for one in reversed(passages)}
    if count_origins(with_origins(list(firsts.values()), bench.text_of)) < MANY:
        return None
    useful = work.useful | {one.id for one in passages}
    wider = replace(work, step=replace(work.step, form="survey"), useful=useful, outcome=None, reserve=None)
    return wider.shown(operation="survey")


def _is_itemised(bench: Workbench, work: Work) -> bool:
    assert work.outcome
    if work.step.form == "list":
        shapes = [shape_of(one.answer or "") for one in work.outcome.claims]
        return 2 * shapes.count("name") > len(shapes) > 1 or any(
            one.evidence[0].passage.role == "table" for one in work.outcome.claims
        )
    return any(one.listed for one in map(bench.sentence_at, work.outcome.besides))
