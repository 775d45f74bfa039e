"""The evidence writes the next query: names in the best sentences that the question does not contain."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.scope import is_title_of
from workstation.research.state import Lead, Work
from workstation.roles.sureness import A_SITUATION
from workstation.text.names import names_in
from workstation.text.questions import bare
from workstation.text.sentences import Sentence
from workstation.text.words import share, stems_of

# A name in more documents than this (or than a quarter of a small shelf) is background, and leads nowhere.
COMMON_NAME = 60
# Leads come from the passages of so many sentences, down to this far below the best one's merit.
ANCHORS, ANCHOR_WINDOW = 3, 0.25
BEST_PASSAGE = 0.8
LEADS_A_CYCLE = 4
CANDIDATES = 14
# A lead no stronger than this is followed only for a question that is plainly a chain.
WEAK = 0.12
# A passage that has this share of the question, by the rarity of its words, needs no second one.
WHOLE_QUESTION = 0.85
# The least that a lead's passage must add of the question, for the two to be read together.
LEAST_GAIN = 0.08
BRIDGES, FAR_SENTENCES = 2, 2
# In the reranker's logits: what all of the question, or the strongest lead, is worth to a bridge.
COVERAGE_LOGITS = LEAD_LOGITS = 6.0
# The promise of a name that only a source beyond the shelf could know more of.
UNTRIED = 0.3
SHORT_TEXT = 6000

_NUMBERED = re.compile(r"(?i)(?:\b(?:number|no\.?|ref\.?|reference|code|id):? |#)(\d{3,})\b(?![.,]\d)")


@dataclass(frozen=True, slots=True)
class Bridge:
    """A lead, and the best sentences of a passage that it brought."""

    lead: Lead
    far: tuple[Sentence, ...]

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return *self.far, *self.lead.path

    @property
    def text(self) -> str:
        return " ".join(one.in_context for one in (*self.lead.path, *self.far))


def new_leads(bench: Workbench, work: Work, ranked: Sequence[Ranked], bridges: Sequence[Bridge]) -> list[Lead]:
    """Names that may lead to the part of the question which the best passages leave out."""
    settings, weights = bench.settings.research, bench.weights(work.question.whole)
    # Someone's long account of their situation has no passage that covers it, and needs none.
    is_short = not work.question.aside or len(work.question.whole.split()) <= A_SITUATION
    has_others = bench.grows or (bench.shelf.size() > 1 and not work.scope.strict)
    if not (settings.follow_leads and ranked and has_others and work.step.form == "fact" and is_short):
        return []
    if not work.leads:
        # Until a reading has failed, only a question that names or describes something is taken for a chain.
        is_covered = share(weights, stems_of(ranked[0].sentence.passage.in_context)) >= WHOLE_QUESTION
        may_be_chain = work.read or work.step.indirect or (work.question.named and not is_covered)
        mentions = _at_the_start(work, ranked, weights) if may_be_chain else ()
    else:
        open_ends = (one for one in bridges if len(one.lead.path) + 2 <= settings.max_hops)
        mentions = (
            lead for one in open_ends for far in one.far for lead in _named(far, one.lead.path, one.lead.strength)
        )
    known = [stems_of(bare(work.question.text)), *(stems_of(one.name) for one in work.leads)]
    leads: dict[str, Lead] = {}
    for lead in sorted(mentions, key=lambda one: -one.strength):
        if lead.name not in leads and len(leads) < CANDIDATES and not any(stems_of(lead.name) <= one for one in known):
            covered = stems_of(" ".join(one.in_context for one in lead.path))
            missing = {word: weight for word, weight in weights.items() if word not in covered}
            leads[lead.name] = Lead(lead.name, lead.path, lead.strength * _promise(bench, lead, missing))
    strong = (lead for lead in leads.values() if lead.strength > (0 if work.step.indirect else WEAK))
    return sorted(strong, key=lambda lead: -lead.strength)[:LEADS_A_CYCLE]


def bridges_of(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> list[Bridge]:
    """The far end of a chain need not look like the question at all, so it is weighed together with its lead."""
    weights, found = bench.weights(work.question.whole), []
    for passage, lead in work.via.items():
        own = [one.sentence for one in ranked if one.sentence.passage.id == passage]
        naming = [one for one in own if stems_of(lead.name) <= stems_of(one.text)]
        # The other rows of a table are about other things.
        far = naming if naming and own[0].passage.role == "table" else [*own[:FAR_SENTENCES], *naming[:1]]
        found += [Bridge(lead, tuple(dict.fromkeys(far[: FAR_SENTENCES + 1])))] if own else []
    alone = max((share(weights, stems_of(one.sentence.in_context)) for one in ranked[:ANCHORS]), default=0)
    covered = {one: share(weights, stems_of(one.text)) for one in found}
    found = [one for one in found if work.step.indirect or covered[one] >= alone + LEAST_GAIN]
    scores = bench.scorers.rerank(work.question.whole, [one.text for one in found])
    merit = {
        one: score + COVERAGE_LOGITS * covered[one] + LEAD_LOGITS * one.lead.strength
        for one, score in zip(found, scores, strict=True)
    }
    return sorted(found, key=lambda one: -merit[one])[:BRIDGES]


def _at_the_start(work: Work, ranked: Sequence[Ranked], weights: Mapping[str, float]) -> Iterator[Lead]:
    best = ranked[0].merit
    anchors = {one.sentence.passage.id: one for one in reversed(ranked) if one.merit >= best - ANCHOR_WINDOW}
    nearest = sorted(anchors.values(), key=lambda one: -one.merit)[:ANCHORS]
    worth = {one.sentence.passage.id: 1 - 0.6 * (best - one.merit) / ANCHOR_WINDOW for one in nearest}
    # The question's words may be spread over a passage, with no sentence that has many.
    worth[work.hits[0].passage.id] = max(worth.get(work.hits[0].passage.id, 0), BEST_PASSAGE)
    for passage, weight in worth.items():
        for one in (one.sentence for one in ranked if one.sentence.passage.id == passage):
            yield from _named(one, (), weight * (0.4 + 0.6 * share(weights, stems_of(one.text))))


def _named(sentence: Sentence, before: tuple[Sentence, ...], strength: float) -> Iterator[Lead]:
    title, quote = bare(sentence.document.meta.title), sentence.evidence.quote
    own = [title] if not before and len(title.split()) <= 6 and title.istitle() else []
    for name in (*names_in(quote), *_NUMBERED.findall(quote), *own):
        yield Lead(name, (*before, sentence), strength)


def _promise(bench: Workbench, lead: Lead, wanted: Mapping[str, float]) -> float:
    """From 0 to 1: whether another document is about the name, or has it together with the wanted words."""
    shelf, homes = bench.shelf, {one.document.id for one in lead.path}
    spread = shelf.count(lead.name)
    is_common = spread > min(COMMON_NAME, max(shelf.size() / 4, 6))
    if any(is_title_of(lead.name, one) and one.id not in homes for one in shelf.named(lead.name, limit=5)):
        return 0.4 if is_common else 1.0
    others = [] if is_common else [one for one in shelf.containing(lead.name, limit=20) if one.document.id not in homes]
    if not others:
        return UNTRIED * (
            bench.grows and not is_common and bool(wanted) and not is_title_of(lead.name, lead.path[-1].document)
        )
    near = max(share(wanted, stems_of(passage.in_context)) for passage in others)
    texts = (bench.text_of(document) for document in {passage.document for passage in others[:8]})
    far = max((share(wanted, stems_of(text)) for text in texts if len(text) < SHORT_TEXT), default=0)
    return (0.15 + 0.85 * max(near, 0.8 * far)) * (1 - 0.3 * min(spread, 20) / 20)
