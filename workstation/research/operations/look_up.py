"""Look up one answer, and follow a chain where no single passage has it."""

from collections.abc import Iterator
from dataclasses import replace

from workstation.core.claims import Finding
from workstation.evidence.context import Context
from workstation.evidence.reading import read_answers
from workstation.evidence.reconcile import reconcile
from workstation.evidence.words import STOP_WORDS, content_words, plain_words, stem
from workstation.research.bridge import read_pairs
from workstation.research.inquiry import Inquiry, share
from workstation.research.leads import names_for, open_leads
from workstation.research.operations.routes import chained, conclude, direct_answer, is_one_hop, strength_of
from workstation.research.plan import Move, Query
from workstation.research.planner import decompose
from workstation.research.rows import find_figure
from workstation.research.totals import find_total
from workstation.research.track import Conclusion, Lead, Track
from workstation.research.vocabulary import synonyms_in

__all__ = ["conclude", "queries", "read", "replan"]

# Set on the tuning cases of three multi-hop sets, against questions with no answer.
SURE = 0.7
"""An answer this strong needs no other route."""
STEP_CONFLICT = 0.25
"""In a step of a chain, a name is easily taken for its namesake, so a conflict must be this much surer."""
WEAKEST_LEAD = 0.06
LEADS_A_DESCRIPTION = 3
LEADS_A_QUESTION = 4


def queries(inquiry: Inquiry, track: Track) -> Iterator[list[Query]]:
    """The topic's next queries, a cycle's worth at a time, the most promising first."""
    text, claims = track.wording, track.assessment.claims
    within = track.scope.documents if track.scope.strict else ()

    def query(words: str, move: Move, *, phrase: str = "", learnt: bool = True) -> Query:
        return Query(words, track.id, move, track.topic.private or (learnt and inquiry.private), within, phrase)

    if not track.sent:
        yield [query(text, "ask", learnt=bool(within))]
    if _chain_is_open(inquiry, track) or (track.description and track.findings):
        return
    if track.assessment.conflicts and not track.tried("reconcile"):
        sides = " or ".join(side.statement for side in track.assessment.conflicts[0].sides)
        yield [query(f"{text} {sides}", "reconcile")]
    batch = []
    if not track.leads and _needs_a_bridge(inquiry, track):
        leads = open_leads(inquiry, track)[:LEADS_A_QUESTION]
        track.leads = {lead.name: lead for lead in leads}
    batch += [query(f"{lead.name} {text}", "follow", phrase=lead.name) for lead in track.leads.values()]
    if claims and claims[0].origins < 2 and claims[0].answer and not track.tried("corroborate"):
        batch.append(query(text, "corroborate", phrase=claims[0].answer))
    yield batch
    if conclude(inquiry, track) or track.lead or track.description:
        return
    others = synonyms_in(f"{text} {track.question.aside}", inquiry.settings.synonyms)
    terms = [term for wordings in others.values() for term in wordings[:2]] or _sources_terms(inquiry, track)
    batch = [query(f"{text} {' '.join(terms)}", "expand")] if terms and not track.tried("expand") else []
    if name := _missing_name(inquiry, track):
        batch.append(query(text, "narrow", phrase=name))
    yield batch
    # Another framing: the measure alone, in case the sources call its owner something else.
    measure = " ".join(word for word in plain_words(track.question.unnamed) if word not in STOP_WORDS)
    yield [query(measure, "pivot")] if measure else []


def read(inquiry: Inquiry, track: Track) -> None:
    if track.is_statement:
        track.closed = True
        return
    led = [passage for passage in track.unread if passage.id in track.via]
    plain = [passage for passage in track.unread if passage.id not in track.via]
    question = track.question.text
    if track.scope.strict and len(track.sent) == 1 and (figure := find_figure(inquiry, track)):
        track.findings.append(figure)
        track.closed = True
    elif plain:
        if not track.assessment.claims:
            # A late passage is weighed against those that gave no answer, whose scores are still cached.
            plain, track.findings = list(dict.fromkeys([*track.read_plainly, *plain])), []
        track.read_plainly += plain
        key = ("read", question, [passage.id for passage in plain])
        aliases = track.scope.aliases
        track.findings += inquiry.journal.once(
            key,
            list[Finding],
            lambda: read_answers(question, plain, inquiry.scorers, aliases=aliases, text_of=inquiry.text_of),
        )
        track.inferred = find_total(inquiry, track, plain) or track.inferred
    if led and (joined := read_pairs(inquiry, track, led)) and joined.strength > strength_of(track.inferred):
        track.inferred = joined
    track.assessment = reconcile(question, track.findings, _context(inquiry, track))


def _context(inquiry: Inquiry, track: Track) -> Context:
    context = inquiry.context()
    is_chain = any(child.description and child.description.firm for child in inquiry.children(track))
    if track.topic.author == "user" and not is_chain:
        return context
    settings = replace(context.settings, min_conflict=context.settings.min_conflict + STEP_CONFLICT)
    return replace(context, settings=settings)


def replan(inquiry: Inquiry, track: Track) -> None:
    if track.description and track.sent and not track.closed:
        _follow_names(inquiry, track)
    elif track.later_steps and (found := conclude(inquiry, track)) and found.answer:
        _fill_in(inquiry, track, found)
    elif (
        len(track.sent) == 1
        and not track.closed
        and not inquiry.children(track)
        and not (track.description or track.lead)
        and strength_of(direct_answer(track)) < SURE
        and not is_one_hop(track)
    ):
        decompose(inquiry, track, loosely=True)


def _chain_is_open(inquiry: Inquiry, track: Track) -> bool:
    """Whether the grammar's own chain is still being followed, or has arrived."""
    for child in inquiry.children(track):
        if child.description and child.description.firm:
            waiting = any(not one.sent for one in (child, *inquiry.below(child)))
            return waiting or strength_of(chained(inquiry, track, child)) >= 0.5
    return False


def _needs_a_bridge(inquiry: Inquiry, track: Track) -> bool:
    if not inquiry.settings.follow_leads or track.scope.strict or track.lead or track.figure or not track.hits:
        return False
    if is_one_hop(track):
        return False
    direct = direct_answer(track)
    best = direct.claims[0].evidence[0].passage if direct else track.ranked()[0].passage
    covered = share(inquiry.weights(track.question.text), set(content_words(best.in_context)))
    return len(track.question.words) >= 4 and (strength_of(direct) < SURE or covered < 0.85)


def _follow_names(inquiry: Inquiry, track: Track) -> None:
    parent = inquiry.tracks[str(track.topic.parent)]
    description = track.description
    assert description is not None
    leads = [lead for lead in names_for(inquiry, track, parent.question) if lead.strength >= WEAKEST_LEAD]
    for lead in leads[:LEADS_A_DESCRIPTION]:
        if lead.strength >= 0.45 * leads[0].strength:
            question = parent.question.replace(description.start, description.end, lead.name)
            decompose(
                inquiry,
                inquiry.add(
                    question,
                    track,
                    "follow",
                    author="evidence",
                    private=True,
                    label=lead.name,
                    lead=lead,
                    hops=track.hops + 1,
                ),
            )
    track.closed = True


def _fill_in(inquiry: Inquiry, track: Track, found: Conclusion) -> None:
    claim, name = found.parts[-1].claims[0], str(found.answer)
    lead = Lead(name, Finding(claim.evidence[0], claim.text, name, found.strength), found.strength / 2)
    step, *later = track.later_steps
    track.later_steps = ()
    question = inquiry.parse(step.replace("#", name))
    inquiry.add(
        question,
        track,
        "follow",
        author="model",
        private=True,
        label=name,
        lead=lead,
        later_steps=tuple(later),
        hops=track.hops + 1,
    )


def _sources_terms(inquiry: Inquiry, track: Track) -> list[str]:
    """The rarest words of the quotation that came closest: what the sources call the subject."""
    closest = track.assessment.closest
    weights = inquiry.weights(closest.quote) if closest else {}
    words = [word for word in plain_words(closest.quote if closest else "") if word.isalpha() and stem(word) in weights]
    new = [word for word in dict.fromkeys(words) if stem(word) not in track.question.words]
    return sorted(new, key=lambda word: -weights[stem(word)])[:3]


def _missing_name(inquiry: Inquiry, track: Track) -> str | None:
    """A name of the question's that the best passage lacks, though the shelf has it."""
    seen = {word for hit in track.ranked()[:1] for word in content_words(hit.passage.in_context)}
    lacking = (name for name in track.question.named if not set(content_words(name)) <= seen)
    return next((name for name in lacking if inquiry.shelf.count(name)), None)
