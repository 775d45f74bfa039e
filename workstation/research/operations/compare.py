"""Compare what was found for each option. Code does the comparing."""

from dataclasses import replace

from workstation.core.claims import CERTAINTY_VALUE, Assessment, Claim, Finding
from workstation.evidence.answers import same_answer
from workstation.evidence.quantities import find_quantities
from workstation.evidence.question import parse_question, stems_of
from workstation.evidence.reading import read_statements
from workstation.evidence.statements import premise_of, statement_of
from workstation.evidence.verdicts import Ruling, rule_on
from workstation.research.bridge import as_claim
from workstation.research.comparisons import Comparison
from workstation.research.inquiry import Inquiry
from workstation.research.operations import look_up
from workstation.research.track import Conclusion, Part, Track

# A name and its adjective ("Norway", "Norwegian") are nearer than this in the embedder's space; two names are not.
SAME_THING = 0.72
# The entailment model is strict, so a statement holds well below one half.
HOLDS = 0.25
PASSAGES_FOR_A_RULING = 5
# A "yes" or "no" from a quotation with less of the question than this was mostly about something else.
ON_THE_POINT = 0.5


def conclude(inquiry: Inquiry, track: Track) -> Conclusion | None:
    comparison = track.comparison
    assert comparison is not None
    sides = [child for child in inquiry.children(track) if child.topic.label in comparison.options]
    if len(sides) < len(comparison.options) or not all(side.sent for side in sides):
        return None
    if len(sides) == 1:
        return _yes_or_no(inquiry, sides[0])
    judge = _holds if comparison.measure == "statement" else _answer
    found = [one for side in sides if (one := judge(inquiry, side))]
    if len(found) < len(sides):
        return None
    verdict = _decide(inquiry, comparison, found)
    if verdict is None:
        return None
    answer, reason = verdict
    steps = [
        step
        for side, one in zip(sides, found, strict=True)
        for step in one.steps or [f"{side.topic.text} {one.answer}."]
    ]
    parts = tuple(part for one in found for part in one.parts)
    strength = min(one.strength for one in found) if comparison.measure != "statement" else 0.5
    return Conclusion(answer, strength, parts, (*steps, reason))


def _answer(inquiry: Inquiry, side: Track) -> Conclusion | None:
    return look_up.conclude(inquiry, side, guess=True)


def _yes_or_no(inquiry: Inquiry, side: Track) -> Conclusion | None:
    """Silence is not a "no": the sources must say one or the other."""
    statement, passages = side.question.text, [hit.passage for hit in side.ranked()[:PASSAGES_FOR_A_RULING]]
    key = ("ruling", statement, [passage.id for passage in passages])
    ruling = inquiry.journal.once(key, Ruling, lambda: rule_on(statement, passages, inquiry.context()))
    doubtful = ruling.certainty == "low" and ruling.verdict != "disputed"
    said = stems_of(" ".join(map(premise_of, ruling.evidence[:1])))
    if ruling.certainty is None or doubtful or parse_question(side.wording).coverage(said) < ON_THE_POINT:
        side.assessment = Assessment(closest=ruling.evidence[0] if ruling.evidence else None)
        return None
    answer = {"supported": "yes", "contradicted": "no", "disputed": "the sources disagree"}[ruling.verdict]
    claims = []
    for stance, origins in (("supports", ruling.supporting), ("contradicts", ruling.contradicting)):
        # Each side is a claim of its own, which its quotations support.
        if evidence := tuple(replace(one, stance="supports") for one in ruling.evidence if one.stance == stance):
            claims.append(
                Claim(
                    statement_of(evidence[0]), evidence, None, origins, certainty=ruling.certainty, notes=ruling.notes
                )
            )
    return (
        Conclusion(answer, CERTAINTY_VALUE[ruling.certainty], (Part(side.id, statement, tuple(claims)),))
        if claims
        else None
    )


def _holds(inquiry: Inquiry, side: Track) -> Conclusion | None:
    """How firmly the best sentences about an option bear the statement out."""
    statement = side.question.text
    passages = [hit.passage for hit in side.ranked()]
    own = [passage for passage in passages if passage.document.id in side.scope.documents] or passages

    def judge() -> list[Finding]:
        findings = read_statements(statement, own[:2], inquiry.scorers, limit=2)
        scores = inquiry.scorers.entail([(finding.statement, statement) for finding in findings])
        return [
            Finding(one.evidence, one.statement, None, score.entails + 0.01 * score.neutral)
            for one, score in zip(findings, scores, strict=True)
        ]

    judged = inquiry.journal.once(("holds", statement, [one.id for one in own[:2]]), list[Finding], judge)
    best = max(judged, key=lambda finding: finding.strength, default=None)
    if best is None:
        return None
    said = "Borne out" if best.strength >= HOLDS else "Not borne out"
    return Conclusion(said, best.strength, (Part(side.id, statement, (as_claim(best, None, best.strength),)),))


def _decide(inquiry: Inquiry, comparison: Comparison, found: list[Conclusion]) -> tuple[str, str] | None:
    answers = [str(one.answer) for one in found]
    if comparison.relation == "same":
        vectors = inquiry.embed(answers)
        same = same_answer(*answers) or float(vectors[0] @ vectors[1]) >= SAME_THING
        return ("yes", "These are the same.") if same else ("no", "These differ.")
    if comparison.relation == "all":
        both = all(one.strength >= HOLDS for one in found)
        return ("yes", "It holds for both.") if both else ("no", "The sources do not bear it out for both.")
    if comparison.relation == "which":
        option = comparison.options[max(range(len(found)), key=lambda n: found[n].strength)]
        return option, f"The sources bear it out better for {option}."
    values = [_value(one, comparison.measure) for one in found]
    if not all(values) or values[0] == values[1] or values[0][0] != values[1][0]:
        return None
    winner = values.index(min(values) if comparison.relation == "least" else max(values))
    words = {"date": ("earlier", "later"), "amount": ("less", "more")}[comparison.measure]
    return comparison.options[
        winner
    ], f"{answers[winner]} is {words[comparison.relation == 'most']} than {answers[1 - winner]}."


def _value(found: Conclusion, measure: str) -> tuple[str | float, ...]:
    """What the answer measures, then its size. Empty if it has none."""
    if measure == "amount":
        return next(((amount.dimension, amount.value) for amount in find_quantities(found.answer or "")), ())
    when = found.when()
    return ("date", *when) if when else ()
