"""The built-in Judge. Code compares figures and subjects, and the small models weigh the words."""

import math
import re
from collections.abc import Sequence

from workstation.core.scorers import Scorers
from workstation.roles.built_in import claims
from workstation.roles.built_in.kinds import is_remark
from workstation.roles.built_in.reader import UNLIKELY
from workstation.roles.built_in.stages import stage_of
from workstation.roles.protocols import CONTRADICTED, Pick, Ruling, Stage
from workstation.roles.sureness import Signs, clamp, closeness, log_odds, second_opinion, sureness
from workstation.text.answers import among, names_stand_in
from workstation.text.clauses import subject_of
from workstation.text.figures import in_notation_of, unmet
from workstation.text.language import can_check, language_of
from workstation.text.names import name_stems, proper_names
from workstation.text.quantities import CURRENCIES, Quantity, comparable, find_quantities, same_amount
from workstation.text.questions import parse_question
from workstation.text.sentences import Sentence, in_order, set_out
from workstation.text.times import WEEKDAYS, Time, find_times, years_in
from workstation.text.words import plain_words, stems_of

CLOSED = "Text: {text}\n\nQuestion: {question}\n\nAnswer yes or no."
# Given more sentences than these, the small models are right less often.
DECIDING = 3
# How near the sentences are to a question says whether they settle it, and not which way.
SIGNS_OF_YES = ("lead", "entails", "contradicts")

# The log-odds of each stance against "neither", from the entailment model's and the reranker's.
_SUPPORTS = {"bias": 2.94, "entails": 0.6, "contradicts": -0.14, "relevance": 1.89}
_CONTRADICTS = {"bias": 3.22, "entails": 0.36, "contradicts": 0.34, "relevance": 1.93}
# In log-odds. Below this, a quotation only has the claim's words.
LEAST_ENTAILMENT = -4.5
# Against a quotation that has the claim's own figure, only a contradiction this sure counts.
SURE_CONTRADICTION = 2.0
# Shares of a claim's words, names and figures aside. With fewer, a figure measures something else; with more, the same.
OTHER_MEASURE, SAME_MEASURE = 0.3, 0.5

_BOUND = re.compile(r"\b(?:than|over|under|least|most|above|below|not|between)\b")


class BuiltInJudge:
    def __init__(self, scorers: Scorers) -> None:
        self._scorers = scorers

    def decide(self, question: str, sentences: Sequence[Sentence]) -> Pick:
        chances = self.weigh(question, sentences)
        return yes_or_no((0,), *chances) if chances else Pick()

    def weigh(self, question: str, sentences: Sequence[Sentence]) -> tuple[float, float] | None:
        """The chances that the answer is yes, and that the sentences settle it at all."""
        model, signs = self.measure(question, sentences)
        return (sureness(f"{model}_yes", signs), sureness(model, signs)) if signs else None

    def measure(self, question: str, sentences: Sequence[Sentence]) -> tuple[str, Signs]:
        """Which model of sureness applies, and what it needs. No model can read every language."""
        scorers, text = self._scorers, set_out(in_order(sentences[:DECIDING]))
        if not (can_check(question, scorers.languages) and can_check(text, scorers.languages)):
            return "", {}
        asking = parse_question(question).text
        best, several = scorers.entail([(set_out(sentences[:1]), asking), (text, asking)])
        signs = closeness(question, sentences[0], scorers) | {
            "neutral": log_odds(several.neutral) / 5,
            "entails": log_odds(best.entails) / 5,
            "contradicts": log_odds(best.contradicts) / 5,
        }
        if not scorers.can_generate or {language_of(question), language_of(text)} != {"en"}:
            return "entailment", signs
        replies = scorers.generate(CLOSED.format(text=text, question=question), ways=3, max_tokens=2)
        chances = {one.text.lower(): one.log_probability for one in reversed(replies)}
        return "closed", signs | {"lead": (chances.get("yes", UNLIKELY) - chances.get("no", UNLIKELY)) / -UNLIKELY}

    def rule(self, statement: str, premise: str) -> Ruling:
        if about_something_else(statement, premise):
            return Ruling()
        verdict = self._scorers.entail([(premise, in_notation_of(premise, statement))])[0]
        signs = {
            "bias": 1.0,
            "entails": log_odds(verdict.entails),
            "contradicts": log_odds(verdict.contradicts),
            "relevance": clamp(self._scorers.rerank(statement, [premise])[0], -10, 10) / 10,
        }
        supports, contradicts = (math.exp(sum(one[k] * signs[k] for k in one)) for one in (_SUPPORTS, _CONTRADICTS))
        total = 1 + supports + contradicts
        if any(among(one, find_quantities(premise)) for one in find_quantities(statement)[:1]):
            contradicts *= signs["contradicts"] > SURE_CONTRADICTION
        if other_figure(statement, premise) or signs["entails"] < LEAST_ENTAILMENT:
            supports = 0.0
        by_figures = _contradiction_in_figures(statement, premise)
        if by_figures is not None:
            return Ruling(supports / total, max(contradicts / total, CONTRADICTED) if by_figures else 0.0)
        return Ruling(supports / total, contradicts / total)

    def verify(self, statement: str, sentences: Sequence[Sentence]) -> Ruling:
        return self.conclude(statement, sentences, *self.chances(statement, sentences))

    def chances(self, statement: str, sentences: Sequence[Sentence]) -> tuple[float, float]:
        """That the sentences support the statement, and that they contradict it, before code has had its say."""
        signs = claims.signs_of(statement, sentences, self._scorers)
        model = "" if signs.keys() >= claims.BY_GENERATOR else "entailment_"
        return sureness(f"{model}supports", signs), sureness(f"{model}contradicts", signs)

    def conclude(self, statement: str, sentences: Sequence[Sentence], supports: float, contradicts: float) -> Ruling:
        """Whatever a model finds, a figure that the sentences lack is not supported."""
        scorers, premise = self._scorers, claims.premise_of(statement, sentences)
        is_supported, lacking = Ruling(supports, contradicts).stance == "supports", unmet(statement, premise)
        found = claims.wrong_figure(statement, sentences, scorers) if lacking or not is_supported else None
        if found and not _is_of_another(found[1].statement, sentences[found[0]]):
            return Ruling(0.0, max(contradicts, claims.PLAINLY), (found[0],), (found[1].was, found[1].now))
        # "Two founders" may be borne out by two names, and a year by "last spring".
        if is_supported and not any(_is_exact(one, statement, premise) for one in lacking):
            return Ruling(supports, contradicts, claims.backing(statement, sentences, scorers))
        ids = claims.opposing(statement, sentences, scorers)
        is_apart = _contradiction_in_figures(statement, sentences[ids[0]].in_context) is False
        if contradicts < CONTRADICTED or is_apart or _is_of_another(statement, sentences[ids[0]]):
            return Ruling()
        return Ruling(0.0, contradicts, ids)

    def asserts(self, sentence: str) -> bool:
        has_figure = find_quantities(sentence) or find_times(sentence)
        return bool(has_figure) or not is_remark(parse_question(sentence), self._scorers)

    def stage(self, sentence: str) -> Stage:
        return stage_of(sentence, self._scorers)


def yes_or_no(ids: tuple[int, ...], yes: float, settled: float) -> Pick:
    """However surely the sentences settle it, the answer is no surer than the way in which they do."""
    firm = max(yes, 1 - yes)
    signs = {"firm": second_opinion(firm), "settled": second_opinion(settled)}
    return Pick(ids, "Yes" if yes >= 0.5 else "No", min(settled, firm), signs=signs)


def about_something_else(statement: str, premise: str) -> bool:
    """Models call two sites' or two years' figures a contradiction. Code knows better."""
    counts = any(comparable(a, b) for a in find_quantities(statement) for b in find_quantities(premise))
    years, other_years = years_in(statement), years_in(premise)
    days, other_days = (set(plain_words(text)) & set(WEEKDAYS) for text in (statement, premise))
    if counts and any(
        ours and theirs and not ours & theirs for ours, theirs in ((years, other_years), (days, other_days))
    ):
        return True
    missing = [not name_stems(name) & stems_of(premise) for name in proper_names(statement)]
    has_own = any(not name_stems(name) & stems_of(statement) for name in proper_names(premise))
    return has_own and bool(missing) and (missing[0] if counts else all(missing))


def other_figure(statement: str, premise: str) -> bool:
    """Whether the premise has an amount or date of the statement's kind, but not the statement's."""
    amounts, times = find_quantities(premise), find_times(premise)
    return any(
        any(comparable(one, other) for other in amounts) and not among(one, amounts)
        for one in find_quantities(statement)
    ) or any(times and not any(one.agrees(other) for other in times) for one in find_times(statement))


def _contradiction_in_figures(statement: str, premise: str) -> bool | None:
    """Whether the amounts settle it. A figure for profit does not contradict one for pay, however unlike they are."""
    amounts, given = find_quantities(statement), find_quantities(premise)
    if not amounts or not given:
        return None
    named = stems_of(" ".join(proper_names(statement)))
    measure = stems_of(statement) - named - stems_of(" ".join(statement[one.start : one.end] for one in amounts))
    share = len(measure & stems_of(premise)) / len(measure) if measure else 1
    alike = [other for other in given if any(_alike(amount, other) for amount in amounts)]
    if share < OTHER_MEASURE or not alike:
        return False
    plain = len(amounts) == len(alike) == 1 and not _BOUND.search(f"{statement} {premise}")
    same_thing = share >= SAME_MEASURE and bool(named) and names_stand_in(statement, premise)
    return True if plain and same_thing and not same_amount(amounts[0], alike[0]) else None


def _is_of_another(statement: str, sentence: Sentence) -> bool:
    """Another name in the predicate is a contradiction. As the subject, or beside a figure, it is another matter."""
    has_figures = find_quantities(statement) and find_quantities(sentence.text)
    return about_something_else(statement, sentence.in_context) and bool(
        has_figures or about_something_else(*(f"of {subject_of(text)}" for text in (statement, sentence.text)))
    )


def _is_exact(figure: Quantity | Time, statement: str, premise: str) -> bool:
    if isinstance(figure, Time):
        return bool(figure.day) and not any(one.day and one.agrees(figure) for one in find_times(premise))
    return any(map(str.isdigit, statement[figure.start : figure.end]))


def _alike(a: Quantity, b: Quantity) -> bool:
    return comparable(a, b) or {a.dimension, b.dimension} <= CURRENCIES
