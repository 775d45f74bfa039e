"""The prompted Planner. A question of one step needs no call; the model splits the others, and code checks its plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from workstation.core.plain import one_line
from workstation.core.scorers import Prompt
from workstation.roles.built_in.chains import MOST_STEPS
from workstation.roles.built_in.planner import BuiltInPlanner
from workstation.roles.prompted import prompts
from workstation.roles.prompted.calls import Caller
from workstation.roles.protocols import EARLIER_ANSWER, Step, Turn
from workstation.roles.sureness import A_SITUATION
from workstation.text.language import language_of
from workstation.text.names import name_stems, names_in, proper_names
from workstation.text.questions import Question, parse_question
from workstation.text.times import years_in
from workstation.text.words import plain_words, stems_of

QUERY_TOKENS, CHAIN_TOKENS, PLAN_TOKENS = 40, 60, 130
TURNS = 3

_FORMULA = re.compile(r"(?:s[1-4]|percent|abs|[\d.]+|[-+*/()<> ])+")
_QUESTION = re.compile(r"[^\W\d][^?\n]{0,150}\?")
_UNIT = re.compile(r"\b(day|week|month|year)s\b")


@dataclass(frozen=True)
class PromptedPlanner:
    caller: Caller
    built_in: BuiltInPlanner

    def plan(self, question: Question) -> Step:
        if language_of(question.whole) != "en" and (english := self._line(prompts.TRANSLATE, question.whole)):
            return Step(question.whole, self.built_in.plan(parse_question(english)).form, setting=english)
        step, kinds = self.built_in.plan(question), self.built_in.kinds(question)
        # A formula that the question spells out is the user's own, and no model's to change.
        if (
            step.form == "documents"
            or step.join == "each"
            or (question.aside and (step.parts or len(question.whole.split()) > A_SITUATION))
        ):
            return step
        if kinds[0] in ("compare", "calculate"):
            plan = self.caller.ask("plan", Prompt(prompts.PLAN, f"Q: {question.whole}", PLAN_TOKENS), prompts.Plan)
        else:
            plan = self._chain(question) if kinds[0] == "chain" else None
        return (plan and _checked(plan, question, step)) or step

    def _chain(self, question: Question) -> prompts.Plan | None:
        asked = Prompt(prompts.CHAIN_SYSTEM, prompts.CHAIN.format(question=question.whole), CHAIN_TOKENS, ("Text:",))
        said = self.caller.say("plan", asked)
        texts = _QUESTION.findall(said.text)[:MOST_STEPS] if said else []
        # A model that asks the question itself first goes on to one of its own.
        if texts and _opens_alike(texts[0], question.text) > _opens_alike(texts[-1], question.text):
            return None
        # A later question may point back with a description, where it should with a number.
        tied = [text if not n or "#" in text else f"{text[:-1]} (#{n})?" for n, text in enumerate(texts)]
        return prompts.Plan(steps=tied, join="last", formula="") if tied else None

    def reword(self, question: str) -> list[str]:
        return list(filter(None, [self._line(prompts.REWORD, question)]))

    def restate(self, text: str, thread: Sequence[Turn], *, goes_on: bool) -> str:
        """A small model drags the old subject into a new one, so it is not shown what already stands alone."""
        plain = self.built_in.restate(text, thread, goes_on=goes_on)
        if language_of(text) == "en" and stems_of(plain) <= stems_of(text):
            return plain
        turns = "".join(
            f"Q: {one.question}\nA: {one_line(one.answer or 'Not found', 120)}\n" for one in thread[-TURNS:]
        )
        asked = Prompt(prompts.CHAIN_SYSTEM, prompts.RESTATE.format(turns=turns, text=text), CHAIN_TOKENS, ("\n",))
        said = self.caller.say("plan", asked)
        whole = one_line(said.text).strip('"“”') if said and said.whole else ""
        return whole if _is_restated(whole, text, plain, thread) else plain

    def _line(self, task: str, question: str) -> str:
        said = self.caller.say("review", Prompt(task, question, QUERY_TOKENS, ("\n",)))
        return one_line(said.text).strip('"“”') if said else ""


def _opens_alike(step: str, question: str) -> int:
    """How many content words the two have before they first differ."""
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(plain_words(step), plain_words(question), strict=False))
    return len(stems_of(" ".join(word for word, _ in pairs)))


def _is_restated(whole: str, text: str, plain: str, thread: Sequence[Turn]) -> bool:
    """It keeps the follow-up's words and the time that code has worked out, and adds no name or figure of its own.

    Nor may it go back to an earlier turn's name, which a small model takes as readily as the last one's.
    """
    known = stems_of(f"{plain} {thread[-1].question} {thread[-1].answer}")
    figures = {word for word in stems_of(whole) if word[0].isdigit()}
    return (
        whole.endswith("?")
        and stems_of(whole) - stems_of(text) != set()
        and whole.casefold() != thread[-1].question.casefold()
        and stems_of(text) & stems_of(plain) <= stems_of(whole)
        and years_in(plain) <= years_in(whole)
        and figures | {stem for name in proper_names(whole) for stem in name_stems(name)} <= known
    )


def _checked(plan: prompts.Plan, question: Question, built_in: Step) -> Step | None:
    """None for a plan that code could not carry out, or with a step that is not tied to the question."""
    texts, asked = [one_line(text) for text in plan.steps], stems_of(question.whole)
    needs = [
        {int(n) for n in EARLIER_ANSWER.findall(text)} - set(map(int, re.findall(r"#(\d)\b", question.whole)))
        for text in texts
    ]
    is_tied = all(
        (stems_of(text) & asked or needs[n]) and all(name_stems(name) <= asked for name in proper_names(text))
        for n, text in enumerate(texts)
    )
    if (
        len(set(texts)) < max(len(texts), 2)
        or not is_tied
        or any(not own <= set(range(1, n + 1)) for n, own in enumerate(needs))
    ):
        return None
    ends = [n for n in range(len(texts)) if not any(n + 1 in own for own in needs)]
    labels = {n: _option(n, texts, needs, question) for n in ends}
    # A model may go on to explain its formula.
    formula = written[0].strip() if plan.join == "formula" and (written := _FORMULA.match(plan.formula)) else ""
    if plan.join == "interval":
        formula = next(iter(_UNIT.findall(question.text)), "day")
    holds = {
        "last": len(ends) == 1,
        "formula": {f"s{n + 1}" for n in ends} == set(re.findall(r"s\d", formula)),
        "same": len(ends) == 2,
        "interval": len(ends) == 2,
    }.get(plan.join, len(ends) > 1 and all(labels.values()))
    if not holds:
        return None
    parts = tuple(Step(text, label=labels.get(n, ""), by_model=True) for n, text in enumerate(texts))
    return replace(built_in, parts=parts, join=plan.join, formula=formula, by_model=True)


def _option(n: int, texts: list[str], needs: list[set[int]], question: Question) -> str:
    """The name in the question that only this step, with those that it builds on, is about."""
    own = {n}
    for earlier in reversed(range(n + 1)):
        own |= {number - 1 for number in needs[earlier]} if earlier in own else set()
    here, elsewhere = (
        stems_of(" ".join(t for at, t in enumerate(texts) if (at in own) is side)) for side in (True, False)
    )
    names = question.named or names_in(question.text)
    return next((name for name in names if stems_of(name) <= here and not stems_of(name) <= elsewhere), "")
