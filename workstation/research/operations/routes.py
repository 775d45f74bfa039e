"""Chooses among the routes to a look-up's answer: one passage, a chain of look-ups, or two passages read together."""

from workstation.evidence.answers import expected_kind, kind_fit, same_answer
from workstation.evidence.question import holds, parse_question, stems_of
from workstation.evidence.words import content_words
from workstation.research.bridge import as_claim
from workstation.research.inquiry import Inquiry, share
from workstation.research.scope import names_a_stranger
from workstation.research.track import Conclusion, Part, Track

# The strengths below were set on the tuning cases of three multi-hop sets, against questions with no answer.
WORTH_SAYING = 0.22
"""An inferred answer below this is "not found"."""
DIRECT_BONUS = 1.2
"""One passage that says it all is preferred to a chain of the same strength."""
CERTAIN = 0.8
CONFLICT_BONUS = 1.4
"""A guess from two passages must not hide that the sources conflict."""
ONE_HOP_WORDS = 4
"""Besides names, and the word for the kind of answer."""
SQUARELY, SEVERAL = 3.0, 3
"""In the reranker's logits, and in documents."""


def conclude(inquiry: Inquiry, track: Track, *, guess: bool = False) -> Conclusion | None:
    """The best of the routes to an answer. With `guess`, also one too weak to be given as an answer by itself."""
    children = [child for child in inquiry.children(track) if child.topic.author != "user"]
    chains = [found for child in children if (found := chained(inquiry, track, child))]
    inferred = track.inferred if not _goes_astray(inquiry, track, children) else None
    routes = [
        (found.strength, found) for found in (*chains, inferred) if found and (guess or found.strength >= WORTH_SAYING)
    ]
    if routes and names_a_stranger(track.question, track.scope, inquiry.shelf):
        routes = []
    if direct := direct_answer(track) or (_weak(track) if guess else None):
        trust = min(
            (_trust_in_direct(inquiry, direct, child) for child in children if child.description), default=DIRECT_BONUS
        )
        trust *= CONFLICT_BONUS if track.assessment.conflicts and trust >= 1 else 1
        routes += [(direct.strength * trust, direct)] if trust else []
    return max(routes, key=lambda route: route[0])[1] if routes else None


def _goes_astray(inquiry: Inquiry, track: Track, children: list[Track]) -> bool:
    """Whether two passages were joined by another name than the one that the question's description surely means."""
    joint = track.inferred.claims[-1].answer if track.inferred and track.via else None
    for first in (child for child in children if child.description and child.description.firm):
        leads = [one.lead for one in inquiry.children(first) if one.lead]
        if joint and leads and strength_of(direct_answer(first)) >= CERTAIN:
            return not any(same_answer(joint, lead.name) for lead in leads)
    return False


def _trust_in_direct(inquiry: Inquiry, direct: Conclusion, first: Track) -> float:
    """Asked a question with a description in it, the reader tends to answer for the description or its owner."""
    leads = [child.lead for child in inquiry.children(first) if child.lead]
    firm = bool(first.description and first.description.firm)
    if not leads:
        return DIRECT_BONUS
    if firm and leads[0].strength >= 0.4 and same_answer(leads[0].name, direct.answer or ""):
        return 0.0
    parent = inquiry.tracks[str(first.topic.parent)]
    if first.question.text.startswith("What") and direct.strength >= CERTAIN and is_one_hop(parent):
        # "The first season of X" is a thing that needs no name of its own.
        return DIRECT_BONUS
    rest = {
        word: weight
        for word, weight in inquiry.weights(parent.question.text).items()
        if word not in first.question.words
    }
    states_the_rest = share(rest, content_words(direct.claims[0].text)) >= 0.5
    return 0.35 if firm and leads[0].strength >= 0.4 else DIRECT_BONUS if states_the_rest else 0.5


def strength_of(found: Conclusion | None) -> float:
    return found.strength if found else 0.0


def direct_answer(track: Track) -> Conclusion | None:
    claims = track.assessment.claims
    return Conclusion(claims[0].answer, claims[0].strength, (track.part(),)) if claims else None


def _weak(track: Track) -> Conclusion | None:
    best = max((one for one in track.findings if one.answer), key=lambda one: one.strength, default=None)
    if best is None:
        return None
    return Conclusion(
        best.answer, best.strength, (Part(track.id, track.topic.text, (as_claim(best, best.answer, best.strength),)),)
    )


def chained(inquiry: Inquiry, track: Track, first: Track) -> Conclusion | None:
    """The answer by way of `first`, a topic whose answer fills in the rest of the question."""
    best = None
    for second in inquiry.children(first):
        found = conclude(inquiry, second, guess=True) if second.lead else None
        if not (found and second.lead and found.answer) or kind_fit(track.question.text, found.answer) < 0:
            continue
        if first.description and not first.description.firm and found.strength < WORTH_SAYING:
            continue
        lead = second.lead
        strength = found.strength**0.7 * min(1.0, 0.35 + 1.3 * lead.strength)
        if best is None or strength > best.strength:
            step = Part(first.id, first.topic.text, (as_claim(lead.finding, lead.name, lead.strength),))
            steps = (f"{first.topic.text} {lead.name}.", *(found.steps or [f"{second.topic.text} {found.answer}."]))
            best = Conclusion(found.answer, strength, (step, *found.parts), steps)
    return best


def is_one_hop(track: Track) -> bool:
    """Whether the question is short, and the sources treat the whole of it. If they give no answer, no lead will."""
    asked = parse_question(track.question.text)
    wanted = {term.stem for term in asked.terms if expected_kind(f"What {term.word}?") == "thing"}
    is_short = len(wanted - set(content_words(" ".join(track.question.named)))) <= ONE_HOP_WORDS
    passages = (stems_of(hit.passage.in_context) for hit in track.ranked()[:5])
    squarely = {hit.passage.document.id for hit in track.hits.values() if hit.score >= SQUARELY}
    has_it_all = any(all(holds(stems, stem) for stem in wanted) for stems in passages)
    return is_short and (has_it_all or len(squarely) >= SEVERAL)
