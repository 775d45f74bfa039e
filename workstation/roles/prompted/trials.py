"""A few invented cases for each role, put to the language model alone, to tell whether it is good enough."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from workstation.core.errors import ModelFailed, ModelUnreachable
from workstation.core.scorers import LanguageModel, Prompt
from workstation.roles.prompted import prompts
from workstation.text.words import stems_of

_TEXT = (
    "[1] The crane lifts up to twenty tonnes, and is not used in winds above force five.\n"
    "[2] Boats of over twelve metres must book a berth two days ahead.\n"
    "[3] Fuel is sold at the east quay until dusk."
)

Trial = Callable[[LanguageModel], bool]


@dataclass(frozen=True, slots=True)
class Score:
    role: str
    right: int
    cases: int


def _about(lead: str, task: str, tokens: int) -> Prompt:
    return Prompt(prompts.SYSTEM, f"{_TEXT}\n\n{lead}\n{task}", tokens, ("\n",))


def _reads(question: str, word: str) -> Trial:
    return lambda model: word in model.say(_about(f"Question: {question}", prompts.READ["fact"], 16)).value.text.lower()


def _prefers(task: str, this: str, to: str) -> Trial:
    """A model may lean to "Yes" or to "No" throughout. What counts is that it tells the two apart."""
    return lambda model: (
        prompts.yes_odds(model.say(_about(this, task, 1)).value)
        > prompts.yes_odds(model.say(_about(to, task, 1)).value)
    )


def _splits_a_chain(model: LanguageModel) -> bool:
    asked = prompts.CHAIN.format(question="The firm that mended the crane - where is its yard?")
    text = model.say(Prompt(prompts.CHAIN_SYSTEM, asked, 40, ("Text:",))).value.text
    return text.count("?") >= 2 and "crane" in text.partition("?")[0] and "yard" in text.partition("?")[2]


def _plans_a_comparison(model: LanguageModel) -> bool:
    plan = model.ask(Prompt(prompts.PLAN, "Q: Which opened first, Varra Pier or Moy Lock?", 100), prompts.Plan).value
    return plan.join == "earliest" and sorted("Varra" in one for one in plan.steps) == [False, True]


def _writes(model: LanguageModel) -> bool:
    task = prompts.WRITE.format(language="English", most=1)
    text = prompts.plain(model.say(_about("Question: When may the crane not be used?", task, 45)).value)
    return "wind" in text and 2 * len(stems_of(text) & stems_of(_TEXT)) >= len(stems_of(text))


_TRIALS: dict[str, tuple[Trial, ...]] = {
    "Planner": (_splits_a_chain, _plans_a_comparison),
    "Reader": (
        _reads("Where can I fill my tank?", "east quay"),
        _reads("How early must a big yacht reserve its place?", "days"),
        _prefers(prompts.ENOUGH, "Question: How much can the crane lift?", to="Question: How much does fuel cost?"),
    ),
    "Judge": (
        _prefers(prompts.TRUE, "Statement: Long boats have to book.", to="Statement: No boat has to book."),
        _prefers(
            prompts.ALL_OF_IT, "Statement: Fuel is sold until dusk.", to="Statement: Fuel and ice are sold until dusk."
        ),
    ),
    "Writer": (_writes,),
}


def try_roles(model: LanguageModel) -> Iterator[Score]:
    for role, trials in _TRIALS.items():
        yield Score(role, sum(_passes(one, model) for one in trials), len(trials))


def _passes(trial: Trial, model: LanguageModel) -> bool:
    try:
        return trial(model)
    except ModelUnreachable:
        raise
    except ModelFailed:
        return False
