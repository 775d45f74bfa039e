"""The sentences that the language model writes. Each is checked against its quotations, or it is not used."""

from dataclasses import replace

from workstation.core.claims import Claim, Evidence, Finding
from workstation.core.plain import one_line
from workstation.core.scorers import Prompt
from workstation.evidence.answers import kind_fit, same_answer
from workstation.evidence.instructions import is_instruction
from workstation.evidence.names import names_in
from workstation.evidence.question import parse_question
from workstation.evidence.verify import verify_sentence
from workstation.evidence.words import content_words, plain_words
from workstation.report.sections import claim_line
from workstation.research import prompts
from workstation.research.advisor import Advisor
from workstation.research.inquiry import Inquiry, share
from workstation.research.result import Line
from workstation.research.statements import most_telling
from workstation.research.track import Conclusion, Part, Track

NOTES_FOR_AN_ANSWER = 4
NOTES_FOR_A_SUMMARY = 6
NOTE_LENGTH = 300
# A built-in answer this strong was right more often than a checked answer of a 1.7B model that differed from it.
KEEP_BUILT_IN = 0.5
# The model's sentence must restate this much of the question, or it answers another one.
ADDRESSES_QUESTION = 0.8
# The notes need only have this much of the question's wording: answering through a paraphrase is what the model adds.
IN_OTHER_WORDS, IN_TWO_NOTES = 0.35, 0.6
MODEL_STRENGTH = 0.5


def reason_to_answer(
    inquiry: Inquiry, advisor: Advisor, track: Track, found: Conclusion | None
) -> tuple[Conclusion | None, Line | None]:
    """The model's answer is one candidate. Returns the conclusion that stands, and the model's sentence if it does."""
    notes = _notes(inquiry, track, found)
    if advisor.model is None or not notes or (found and any(part.conflicts for part in found.parts)):
        return found, None
    listed = "\n".join(f"- {one_line(note.statement, NOTE_LENGTH)}" for note in notes)
    reply = advisor.ask(
        "answer", Prompt(prompts.ANSWER, f"Notes:\n{listed}\nQuestion: {track.question.text}", 110), prompts.Answer
    )
    if reply is None or not content_words(reply.sentence):
        return found, None
    sentence, answer = one_line(reply.sentence), one_line(reply.answer).rstrip(".")
    if found and found.answer and set(content_words(found.answer)) <= set(content_words(sentence)):
        evidence = tuple(dict.fromkeys(part.claims[0].evidence[0] for part in found.parts))
        holds = verify_sentence(sentence, evidence, inquiry.scorers, computed=found.steps if track.formula else ())
        return found, Line(sentence, evidence) if holds else None
    if found and (found.strength >= KEEP_BUILT_IN or same_answer(answer, found.answer or "")):
        return found, None
    used = _grounds(inquiry, track, notes, sentence, answer)
    if not used:
        return found, None
    claims = tuple(
        Claim(note.statement, (note.evidence,), answer, certainty="low", strength=MODEL_STRENGTH) for note in used
    )
    steps = ("The language model read this from the quotations, and its sentence was checked against them.",)
    return Conclusion(answer, MODEL_STRENGTH, (Part(track.id, track.topic.text, claims),), steps), Line(
        sentence, tuple(note.evidence for note in used)
    )


def summarise(inquiry: Inquiry, advisor: Advisor, track: Track, found: Conclusion) -> list[Line]:
    """Up to three points. One that its notes do not bear out is dropped, since the quotations follow anyway.

    A note that the model merely copies is shown as the quotation that it is.
    """
    if advisor.model is None:
        return []
    claims = most_telling(inquiry, track, found.claims)[:NOTES_FOR_A_SUMMARY]
    listed = "\n".join(f"{n}. {one_line(claim.text, NOTE_LENGTH)}" for n, claim in enumerate(claims, 1))
    reply = advisor.ask(
        "summary", Prompt(prompts.SUMMARY, f"Notes:\n{listed}\nQuestion: {track.question.text}", 240), prompts.Summary
    )
    lines: dict[str, Line] = {}
    for point in reply.points if reply else ():
        sentence = one_line(point.sentence)
        # Small models number their notes badly, so the one nearest in wording is tried too.
        words = set(content_words(sentence))
        nearest = max(claims, key=lambda claim: len(words & set(content_words(claim.text))))
        if plain_words(sentence) in (plain_words(nearest.text), plain_words(nearest.evidence[0].quote)):
            lines[sentence] = claim_line(nearest, brief=True)
            continue
        for cited in dict.fromkeys(((nearest,), tuple(claims[n - 1] for n in point.notes if n <= len(claims)))):
            evidence: tuple[Evidence, ...] = tuple(dict.fromkeys(claim.evidence[0] for claim in cited))
            if sentence[-1:] in tuple(".!。") and verify_sentence(sentence, evidence, inquiry.scorers):
                lines[sentence] = Line(sentence, evidence)
                break
    return list(lines.values())


def _notes(inquiry: Inquiry, track: Track, found: Conclusion | None) -> list[Finding]:
    """The sentences that the built-in answer rests on, and the best others if that answer is in doubt."""
    notes = [
        Finding(claim.evidence[0], claim.text, claim.answer, 1.0)
        for part in (found.parts if found else ())
        for claim in part.claims[:2]
        if not claim.outdated
    ]
    if not found or found.strength < KEEP_BUILT_IN:
        tracks = (one for one in inquiry.tracks.values() if one is track or one.topic.author != "user")
        notes += sorted((finding for one in tracks for finding in one.findings), key=lambda finding: -finding.strength)
    current = (
        note for note in notes if note.strength == 1.0 or note.evidence.passage.document.id not in inquiry.successors
    )
    distinct = {
        note.evidence.quote: note for note in reversed([one for one in current if not is_instruction(one.statement)])
    }
    return list(reversed(distinct.values()))[:NOTES_FOR_AN_ANSWER]


def _grounds(inquiry: Inquiry, track: Track, notes: list[Finding], sentence: str, answer: str) -> list[Finding]:
    """The notes that bear out an answer which the built-in reading did not reach. Empty if none do."""
    question, words = track.question, set(content_words(answer))
    weights = inquiry.weights(question.text)
    if (
        not words
        or words <= question.words
        or plain_words(answer) == ["unknown"]
        or kind_fit(question.text, answer) < 0
    ):
        return []
    if not words <= set(content_words(sentence)) or share(weights, content_words(sentence)) < ADDRESSES_QUESTION:
        return []
    holding = [note for note in notes if words <= set(content_words(note.statement))][:1]
    missing = {
        word: weight for word, weight in weights.items() if holding and word not in content_words(holding[0].statement)
    }
    linking = sorted(
        (note for note in notes if note not in holding), key=lambda note: -share(missing, content_words(note.statement))
    )
    routes = [(holding, IN_OTHER_WORDS)] if holding else []
    if holding and linking and _are_linked(question.words, holding[0], linking[0]):
        routes.append((holding + linking[:1], IN_TWO_NOTES))
    for used, least in routes:
        said = {word for note in used for word in content_words(f"{note.evidence.passage.context} {note.statement}")}
        # A table words nothing in another way: it has the measure that is asked for, or it has another one.
        lacks_the_measure = used[0].evidence.passage.role == "table" and not parse_question(question.text).focus <= said
        fits = share(weights, said) >= least and not lacks_the_measure
        if fits and verify_sentence(sentence, [note.evidence for note in used], inquiry.scorers):
            return [replace(note, answer=answer) for note in used]
    return []


def _are_linked(asked: frozenset[str], one: Finding, other: Finding) -> bool:
    """Two notes make one answer only through a name that both have. Entailment would join any two."""
    names = (set(content_words(name)) for name in names_in(one.statement))
    return any(name and not name <= asked and name <= set(content_words(other.statement)) for name in names)
