"""Joins the answers to a step's parts. Code does all the comparing and the arithmetic, and shows it."""

import math
import re
from collections.abc import Sequence
from datetime import date

from simpleeval import InvalidExpression, simple_eval

from workstation.core.scorers import Scorers
from workstation.evidence.outcome import Outcome, Part
from workstation.roles.protocols import EARLIER_ANSWER, Step
from workstation.text.amounts import write_amount
from workstation.text.answers import same_answer
from workstation.text.quantities import find_quantities, in_base_units
from workstation.text.questions import Question
from workstation.text.sentences import date_of
from workstation.text.times import find_times

# A name and its adjective ("Norway", "Norwegian") are nearer than this in the embedder's space; two names are not.
SAME_THING = 0.72
_WORDS = {"earliest": "earlier", "latest": "later", "least": "less", "most": "more"}
_OPERAND = re.compile(r"s(\d+)")

Joined = tuple[str, str] | None
"""The answer, and the line of working that leads to it."""


def join(step: Step, question: Question, parts: Sequence[Part], scorers: Scorers) -> Outcome | None:
    """None if the answers are not of the kind that the join needs."""
    used = {int(n) for one in step.parts for n in EARLIER_ANSWER.findall(one.text)}
    ends = [part for n, part in enumerate(parts, 1) if n not in used]
    if not all(part.outcome.answer for part in parts):
        return None
    match step.join:
        case "last":
            joined: Joined = str(parts[-1].outcome.answer), ""
        case "same":
            joined = _same([str(part.outcome.answer) for part in ends], scorers)
        case "formula":
            joined = _formula(step.formula, parts, question)
        case "interval":
            joined = _interval(step.formula, ends)
        case _:
            joined = _extreme(step, question, ends)
    if joined is None:
        return None
    steps = (*(f"{part.question} {part.outcome.answer}." for part in parts), *filter(None, joined[1:]))
    return Outcome(joined[0], min(part.outcome.sureness for part in parts), steps=steps, parts=tuple(parts))


def _same(answers: list[str], scorers: Scorers) -> Joined:
    vectors = scorers.embed(answers)
    by_meaning = not any(map(str.isdigit, "".join(answers))) and float(vectors[0] @ vectors[1]) >= SAME_THING
    return ("Yes", "These are the same.") if same_answer(*answers[:2]) or by_meaning else ("No", "These differ.")


def _extreme(step: Step, question: Question, parts: Sequence[Part]) -> Joined:
    values: list[tuple[float, ...] | None] = [_when(part.outcome) for part in parts]
    kind = {"least": "earliest", "most": "latest"}.get(str(step.join), str(step.join))
    if not all(values):
        amounts = [next(iter(find_quantities(str(part.outcome.answer))), None) for part in parts]
        is_alike = all(amounts) and len({one.dimension for one in amounts if one and one.unit}) < 2
        if step.join not in ("least", "most") or not is_alike:
            return None
        values, kind = [(in_base_units(one),) for one in amounts if one], str(step.join)
    order = sorted(range(len(parts)), key=lambda n: values[n] or (), reverse=kind in ("latest", "most"))
    if values[order[0]] == values[order[1]]:
        return None
    best, others = parts[order[0]], " and ".join(str(parts[n].outcome.answer) for n in order[1:])
    # "Was A built before B?" holds if the one that it names first is the one that wins.
    first = min(parts, key=lambda part: question.text.find(part.label))
    answer = best.label if step.form != "yes_no" else "Yes" if best is first else "No"
    return answer, f"{best.outcome.answer} is {_WORDS[kind]} than {others}."


def _formula(formula: str, parts: Sequence[Part], question: Question) -> Joined:
    written = {f"s{n}": str(part.outcome.answer) for n, part in enumerate(parts, 1)}
    amounts = {name: next(iter(find_quantities(written.get(name, ""))), None) for name in re.findall(r"s\d+", formula)}
    # A rate divides one kind of thing by another. A share or a sum has one kind only.
    most_kinds = 2 if "/" in formula and not formula.startswith("percent") else 1
    if not all(amounts.values()) or len({one.dimension for one in amounts.values() if one and one.unit}) > most_kinds:
        return None
    # Accounts print what is paid out in brackets. To subtract it, or to divide by it, means its size.
    sized = (
        set(re.findall(r"[-/] ?\(*(s\d+)", formula))
        if len({part.label.split(" (")[0] for part in parts}) > 1
        else set()
    )
    values = {name: abs(one.value) if name in sized else one.value for name, one in amounts.items() if one}
    try:
        result = simple_eval(formula, names=values, functions={"percent": lambda share: 100 * share, "abs": math.fabs})
    except (ArithmeticError, InvalidExpression, SyntaxError, TypeError):
        return None
    if isinstance(result, bool):
        answer = "Yes" if result else "No"
    elif not isinstance(result, int | float):
        return None
    elif formula.startswith("percent"):
        answer = f"{result:,.1f}%"
    else:
        is_ratio = re.search(r"/ ?\(*s", formula)
        answer = f"{result:,.2f}" if is_ratio else write_amount(result, written[next(iter(amounts))], question.whole)
    shown = _OPERAND.sub(lambda name: write_amount(values[name[0]], written[name[0]]), formula)
    shown = shown[len("percent(") : -1] if shown.startswith("percent(") else shown
    return answer, f"{shown}{':' if isinstance(result, bool) else ' ='} {answer}"


def _interval(unit: str, parts: Sequence[Part]) -> Joined:
    """None unless both dates are as exact as the unit needs."""
    dates = sorted(filter(None, (_when(part.outcome) for part in parts)))
    if len(dates) != 2 or not all(all(when[: {"year": 1, "month": 2}.get(unit, 3)]) for when in dates):
        return None
    first, last = dates
    if unit in ("day", "week"):
        try:
            count = (date(*last) - date(*first)).days // (7 if unit == "week" else 1)
        except ValueError:
            return None
    else:
        months = 12 * (last[0] - first[0]) + (last[1] - first[1] if first[1] and last[1] else 0)
        count = (months - (0 < last[2] < first[2])) // (12 if unit == "year" else 1)
    answer = f"{count:,} {unit}{'s' * (count != 1)}"
    shown = ["-".join(f"{part:02}" for part in when if part) for when in dates]
    return answer, f"From {shown[0]} to {shown[1]} = {answer}{'' if unit == 'day' else ', rounded down'}"


def _when(outcome: Outcome) -> tuple[int, int, int] | None:
    """The answer as a year, month and day, with 0 for a part that is not known."""
    # "On 12 March", in a dated document, is the last such day before it was written.
    written = date_of(outcome.all_claims[0].evidence[0].passage.document) or ""
    for time in find_times(outcome.answer or ""):
        if time.year or (time.month and written):
            year = time.year or int(written[:4]) - (f"{time.month:02}" > (written[5:7] or "12"))
            return year, time.month or 0, time.day or 0
    return None
