"""Look up one answer, and follow a chain where no single passage has it."""

from collections.abc import Iterator
from dataclasses import replace

from workstation.core.claims import Finding
from workstation.evidence.answers import expected_kind, kind_fit, same_answer
from workstation.evidence.context import Context
from workstation.evidence.question import holds, parse_question, stems_of
from workstation.evidence.reading import read_answers
from workstation.evidence.reconcile import reconcile
from workstation.evidence.words import STOP_WORDS, content_words, plain_words, stem
from workstation.research.bridge import as_claim, read_pairs
from workstation.research.inquiry import Inquiry, share
from workstation.research.leads import names_for, open_leads
from workstation.research.plan import Move, Query
from workstation.research.planner import decompose
from workstation.research.rows import find_figure
from workstation.research.scope import names_a_stranger
from workstation.research.totals import find_total
from workstation.research.track import Conclusion, Lead, Part, Track
from workstation.research.vocabulary import synonyms_in

# The strengths below were set on the tuning cases of three multi-hop sets, against questions with no answer.
SURE = 0.7
"""An answer this strong needs no other route."""
WORTH_SAYING = 0.22
"""An inferred answer below this is "not found"."""
DIRECT_BONUS = 1.2
"""One passage that says it all is preferred to a chain of the same strength."""
CERTAIN = 0.8
CONFLICT_BONUS = 1.4
ONE_HOP_WORDS = 4
"""Besides names, and the word for the kind of answer."""
SQUARELY, SEVERAL = 3.0, 3
"""In the reranker's logits, and in documents."""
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
    if led and (joined := read_pairs(inquiry, track, led)) and joined.strength > _strength(track.inferred):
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
        and _strength(_direct(track)) < SURE
        and not _is_one_hop(track)
    ):
        decompose(inquiry, track, loosely=True)


def conclude(inquiry: Inquiry, track: Track, *, guess: bool = False) -> Conclusion | None:
    """The best of the routes to an answer. With `guess`, also one too weak to be given as an answer by itself."""
    children = [child for child in inquiry.children(track) if child.topic.author != "user"]
    chains = [found for child in children if (found := _chained(inquiry, track, child))]
    inferred = track.inferred if not _goes_astray(inquiry, track, children) else None
    routes = [
        (found.strength, found) for found in (*chains, inferred) if found and (guess or found.strength >= WORTH_SAYING)
    ]
    if routes and names_a_stranger(track.question, track.scope, inquiry.shelf):
        routes = []
    if direct := _direct(track) or (_weak(track) if guess else None):
        trust = min(
            (_trust_in_direct(inquiry, direct, child) for child in children if child.description), default=DIRECT_BONUS
        )
        # A guess from two passages must not hide that the sources conflict.
        trust *= CONFLICT_BONUS if track.assessment.conflicts and trust >= 1 else 1
        routes += [(direct.strength * trust, direct)] if trust else []
    return max(routes, key=lambda route: route[0])[1] if routes else None


def _goes_astray(inquiry: Inquiry, track: Track, children: list[Track]) -> bool:
    """Whether two passages were joined by another name than the one that the question's description surely means."""
    joint = track.inferred.claims[-1].answer if track.inferred and track.via else None
    for first in (child for child in children if child.description and child.description.firm):
        leads = [one.lead for one in inquiry.children(first) if one.lead]
        if joint and leads and _strength(_direct(first)) >= CERTAIN:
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
    if first.question.text.startswith("What") and direct.strength >= CERTAIN and _is_one_hop(parent):
        # "The first season of X" is a thing that needs no name of its own.
        return DIRECT_BONUS
    rest = {
        word: weight
        for word, weight in inquiry.weights(parent.question.text).items()
        if word not in first.question.words
    }
    states_the_rest = share(rest, content_words(direct.claims[0].text)) >= 0.5
    return 0.35 if firm and leads[0].strength >= 0.4 else DIRECT_BONUS if states_the_rest else 0.5


def _strength(found: Conclusion | None) -> float:
    return found.strength if found else 0.0


def _direct(track: Track) -> Conclusion | None:
    claims = track.assessment.claims
    return Conclusion(claims[0].answer, claims[0].strength, (track.part(),)) if claims else None


def _weak(track: Track) -> Conclusion | None:
    best = max((one for one in track.findings if one.answer), key=lambda one: one.strength, default=None)
    if best is None:
        return None
    return Conclusion(
        best.answer, best.strength, (Part(track.id, track.topic.text, (as_claim(best, best.answer, best.strength),)),)
    )


def _chained(inquiry: Inquiry, track: Track, first: Track) -> Conclusion | None:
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


def _chain_is_open(inquiry: Inquiry, track: Track) -> bool:
    """Whether the grammar's own chain is still being followed, or has arrived."""
    for child in inquiry.children(track):
        if child.description and child.description.firm:
            waiting = any(not one.sent for one in (child, *inquiry.below(child)))
            return waiting or _strength(_chained(inquiry, track, child)) >= 0.5
    return False


def _needs_a_bridge(inquiry: Inquiry, track: Track) -> bool:
    if not inquiry.settings.follow_leads or track.scope.strict or track.lead or track.figure or not track.hits:
        return False
    if _is_one_hop(track):
        return False
    direct = _direct(track)
    best = direct.claims[0].evidence[0].passage if direct else track.ranked()[0].passage
    covered = share(inquiry.weights(track.question.text), set(content_words(best.in_context)))
    return len(track.question.words) >= 4 and (_strength(direct) < SURE or covered < 0.85)


def _is_one_hop(track: Track) -> bool:
    """Whether the question is short, and the sources treat the whole of it. If they give no answer, no lead will."""
    asked = parse_question(track.question.text)
    wanted = {term.stem for term in asked.terms if expected_kind(f"What {term.word}?") == "thing"}
    is_short = len(wanted - set(content_words(" ".join(track.question.named)))) <= ONE_HOP_WORDS
    passages = (stems_of(hit.passage.in_context) for hit in track.ranked()[:5])
    squarely = {hit.passage.document.id for hit in track.hits.values() if hit.score >= SQUARELY}
    has_it_all = any(all(holds(stems, stem) for stem in wanted) for stems in passages)
    return is_short and (has_it_all or len(squarely) >= SEVERAL)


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
