"""Reads for one step: narrows its hits to sentences, has a role read them, and checks what it says."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from ingest.formats.choices import NOT_TICKED
from workstation.core.claims import Evidence, Finding
from workstation.evidence.outcome import Outcome
from workstation.evidence.reconcile import reconcile
from workstation.evidence.tables import find_total
from workstation.evidence.twins import twins_of
from workstation.research import gathering
from workstation.research.aptness import (
    checked,
    in_force,
    is_of_a_stranger,
    of_the_named,
    ranking_question,
    reading_question,
    without_its_date,
    without_the_party,
)
from workstation.research.bench import Workbench
from workstation.research.disputes import with_disputes
from workstation.research.figures import find_figure
from workstation.research.leads import Bridge, bridges_of, new_leads
from workstation.research.listings import from_the_catalogue
from workstation.research.narrowing import Ranked, around, choose, rank
from workstation.research.queries import follow_queries, later_queries
from workstation.research.state import State, Work
from workstation.research.survey.step import survey
from workstation.research.survey.widening import widened
from workstation.research.witnesses import further_findings
from workstation.roles.protocols import LISTS, Form, Pick
from workstation.roles.rightness import rightness
from workstation.runs.events import Event, Nearest
from workstation.text.answers import same_answer
from workstation.text.names import names_within
from workstation.text.sentences import Sentence
from workstation.text.words import share, stems_of

NEAREST = 3
# Below this cosine, a sentence has nothing to do with the question, and is not worth showing as the nearest.
UNRELATED = 0.15
NEAR = 0.25
# About the sureness of a reading on which both built-in readers agree without a doubt.
PLAINLY = 0.75
# The share of a question's words, by their rarity, that two linked passages have if they are what it is about.
COVERED = 0.8
# What two passages that are read together get on top of a Reader's capacity.
BRIDGE_WORDS = 70
# An answer that takes two passages is right about half the time, however sure its Reader is.
BRIDGED_CHANCE = 0.5
# A step that was read in vain is read again only if a later search puts a new sentence among this many.
WORTH_REREADING = 2


def read(bench: Workbench, state: State, work: Work, *, last: bool = False) -> Generator[Event, None, State]:
    """With the step read, and its next queries pending. Unless this is its `last` chance, leads may come first."""
    work = replace(work, unread=False)
    if work.step.form == "survey":
        return survey(bench, state, work)
    if work.step.form == "documents":
        if found := from_the_catalogue(bench, state, work):
            return state.put(replace(work, outcome=found))
        form: Form = "list" if work.step.listing in LISTS else "fact"
        work = replace(work, step=replace(work.step, form=form))
    hits = [hit for hit in work.hits if hit.passage.id in work.useful]
    ranked = rank(ranking_question(bench, work, hits), hits, bench.scorers, bench.passages_of)
    current = of_the_named(work, in_force(bench, work, ranked))
    bridges = bridges_of(bench, work, current)
    work = replace(work, bridged=tuple(one.passage for bridge in bridges for one in (*bridge.lead.path, bridge.far[0])))
    work = replace(work, closest=tuple(_neutral(one.sentence) for one in current[:NEAREST] if one.nearness > UNRELATED))
    # The first leads are followed before any reading, which is the dear part; later ones only if that fails.
    if not (last or work.findings or work.leads) and (led := _with_leads(bench, work, current, bridges)):
        return state.put(replace(led, unread=True))
    # A step that has been read has had its tables looked through.
    if not (work.findings or work.outcome or work.read) and (figures := find_figure(bench, state, work)):
        work = replace(work, findings=figures[:1], bridged=tuple(one.evidence.passage for one in figures))
    if not (work.findings or work.outcome) and _is_worth_reading(bench, work, current, bridges):
        yield Nearest(work.id, work.closest)
        links = [one.outcome.answer for one in state.parts(work) if one.outcome and work.step.join == "last"]
        links += [one.lead.name for one in bridges if work.step.indirect]
        work = _read_first(bench, work, current, bridges, [one for one in links if one and names_within(one)])
    if work.findings or (work.step.form == "list" and work.read and not work.outcome):
        work = _weigh(bench, work, ranked)
    if wider := widened(bench, work):
        return survey(bench, state, wider)
    if not work.outcome and (led := _with_leads(bench, work, current, bridges)):
        return state.put(led)
    return state.put(replace(work, pending=() if last else later_queries(bench, work)))


def _with_leads(bench: Workbench, work: Work, ranked: Sequence[Ranked], bridges: Sequence[Bridge]) -> Work | None:
    leads = new_leads(bench, work, ranked, bridges)
    return replace(work, leads=(*work.leads, *leads), pending=follow_queries(bench, work, leads)) if leads else None


def _is_worth_reading(bench: Workbench, work: Work, ranked: Sequence[Ranked], bridges: Sequence[Bridge]) -> bool:
    if is_of_a_stranger(bench, work, ranked[:NEAREST]):
        return False
    best = [*(one.sentence for one in ranked[:WORTH_REREADING]), *(one.far[0] for one in bridges[:1])]
    return bool(work.closest) and any(one.id not in work.read for one in best)


def _read_first(
    bench: Workbench, work: Work, ranked: Sequence[Ranked], bridges: Sequence[Bridge], links: Sequence[str]
) -> Work:
    hits = [hit for hit in work.hits if hit.passage.id in work.useful]
    if total := find_total(work.question, [hit.passage for hit in hits], bench.passages_of, bench.weights):
        return replace(work, outcome=total)
    sentences = _to_read(bench, work, ranked, bridges)
    pick, work = _pick(bench, work, sentences), replace(work, read=work.read | {one.id for one in sentences})
    if not pick.ids:
        return work
    picked = [sentences[n] for n in pick.ids]
    bridge = _bridge_to(work, picked[0], bridges)
    # What a chain has passed through is seldom where it ends.
    is_link = any(same_answer(pick.answer or "", one) for one in links)
    if pick.sureness < bench.settings.evidence.min_strength or is_link:
        is_lost = is_link and work.step.join
        return work if is_lost or not bridge else _in_reserve(bench, work, pick, picked[0], bridge, ranked)
    # A calculation that lacks a figure is answered only by a source that has done it.
    is_unworked = work.step.join == "formula" and (pick.loose or pick.sureness < PLAINLY)
    # With no sure words and nothing else to speak for it, a sentence is only the nearest one.
    is_far = pick.loose and not bridges and all(one.nearness < NEAR for one in ranked if one.sentence == picked[0])
    return work if is_unworked or is_far else _answered(bench, work, pick, picked, ranked, bridge)


def _to_read(bench: Workbench, work: Work, ranked: Sequence[Ranked], bridges: Sequence[Bridge]) -> list[Sentence]:
    first = [one for bridge in bridges for one in bridge.sentences]
    # A form's empty box can settle a closed question, and is no answer to an open one.
    is_closed = work.step.form == "yes_no"
    said = [one.sentence for one in ranked if is_closed or not one.sentence.text.startswith(NOT_TICKED)]
    return choose([*first, *(said or [ranked[0].sentence])], bench.team.reader.capacity() + BRIDGE_WORDS * bool(first))


def _pick(bench: Workbench, work: Work, sentences: Sequence[Sentence]) -> Pick:
    question, form, team = reading_question(bench, work, sentences), work.step.form, bench.team
    pick = team.judge.decide(question, sentences) if form == "yes_no" else team.reader.read(question, sentences, form)
    pick = checked(bench, work, pick, sentences)
    is_doubted = pick.ids and pick.sureness < bench.settings.evidence.min_strength and form == "fact" and not pick.loose
    return _second_look(bench, work, question, pick, sentences) if is_doubted else pick


def _in_reserve(
    bench: Workbench, work: Work, pick: Pick, sentence: Sentence, bridge: Bridge, ranked: Sequence[Ranked]
) -> Work:
    """A Reader doubts what takes two passages to say. Such an answer is kept, in case no better one is found."""
    least = bench.settings.evidence.min_strength
    is_fair = pick.sureness >= (least / 2 if _covers(bench, work, bridge) else PLAINLY)
    if not (is_fair and pick.answer and work.step.form == "fact") or pick.loose or work.step.join == "formula":
        return work
    doubted = Finding(sentence.evidence, sentence.in_context, pick.answer, least)
    return replace(work, reserve=_bridged(bench, work, doubted, bridge, ranked))


def _answered(
    bench: Workbench,
    work: Work,
    pick: Pick,
    picked: Sequence[Sentence],
    ranked: Sequence[Ranked],
    bridge: Bridge | None,
) -> Work:
    # An answer that stands where a lead began needs no lead.
    if bridge and not work.step.indirect and picked[0] in bridge.lead.path:
        bridge = None
    # A part of a plan, or the end of a chain, is of no use without its few words.
    is_account, is_own = work.step.form == "account", work.topic.author == "user" and not (bridge or work.step.indirect)
    answer = None if is_account or (pick.loose and is_own) else pick.answer
    finding = Finding(picked[0].evidence, picked[0].in_context, answer, pick.sureness, rightness(pick, work.step.form))
    if bridge:
        return replace(work, outcome=_bridged(bench, work, finding, bridge, ranked))
    besides = tuple(one.evidence for one in around(picked, ranked, told_in_full=is_account))
    return replace(work, findings=(finding,), outcome=Outcome(answer, pick.sureness, besides=besides))


def _bridge_to(work: Work, sentence: Sentence, bridges: Sequence[Bridge]) -> Bridge | None:
    lead = work.via.get(sentence.passage.id)
    return next((one for one in bridges if sentence in one.sentences), Bridge(lead, (sentence,)) if lead else None)


def _covers(bench: Workbench, work: Work, bridge: Bridge) -> bool:
    return share(bench.weights(work.question.whole), stems_of(bridge.text)) >= COVERED


def _second_look(bench: Workbench, work: Work, question: str, pick: Pick, sentences: Sequence[Sentence]) -> Pick:
    """A Reader doubts a row among its like, and a sentence that lacks the name or the date of its whole document."""
    sentence = sentences[pick.ids[0]]
    if sentence.passage.role == "table":
        again = bench.team.witness.read(question, [sentence])
    elif plainer := without_the_party(bench, work, question, sentence) or without_its_date(work, question, sentence):
        again = bench.team.witness.read(plainer, [one for one in sentences if one.document == sentence.document])
    else:
        return pick
    return replace(pick, sureness=again.sureness) if same_answer(again.answer or "", pick.answer or "") else pick


def _weigh(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> Work:
    """Sets the Reader's finding against what each further source says."""
    # A list's items may each stand in another source, where a reading of all together sees no answer.
    if work.step.form == "list" and (not work.findings or work.findings[0].answer):
        return gathering.collect(bench, work, ranked)
    if work.step.form == "fact" and work.findings[0].answer and (not work.scope.strict or bench.grows):
        work = further_findings(bench, work, ranked)
    found = reconcile(work.question, work.findings, bench.context)
    first, besides = found.claims[0], work.outcome.besides if work.outcome else ()
    outcome = Outcome(first.answer, first.strength, found.claims, found.conflicts, besides)
    if work.step.form == "yes_no" or not first.answer:
        outcome = with_disputes(bench, work, outcome, in_force(bench, work, ranked))
    return replace(work, outcome=outcome)


def _bridged(bench: Workbench, work: Work, finding: Finding, bridge: Bridge, ranked: Sequence[Ranked]) -> Outcome:
    """Each link is a claim of its own. The answer may lie at either end."""
    finding = replace(finding, right=min(finding.right or finding.strength, BRIDGED_CHANCE))
    links = [one for one in (*bridge.lead.path, bridge.far[0]) if one.passage.id != finding.evidence.passage.id]
    findings = [Finding(one.evidence, one.in_context, None, finding.strength) for one in links]
    found = reconcile(work.question, [finding, *twins_of([finding], [one.sentence for one in ranked])], bench.context)
    claims = (found.claims[0], *(reconcile(work.question, [one], bench.context).claims[0] for one in findings))
    step = f"The sources, joined by {bridge.lead.name}, each hold a part of the question."
    return Outcome(claims[0].answer, finding.strength, claims, found.conflicts, steps=(step,))


def _neutral(sentence: Sentence) -> Evidence:
    return replace(sentence.evidence, stance="neutral")
