"""Chooses an implementation for each role."""

from collections.abc import Callable
from dataclasses import dataclass

from workstation.core.scorers import Scorers
from workstation.roles.built_in.judge import BuiltInJudge
from workstation.roles.built_in.planner import BuiltInPlanner
from workstation.roles.built_in.reader import BuiltInReader
from workstation.roles.built_in.writer import BuiltInWriter
from workstation.roles.prompted.calls import Caller
from workstation.roles.prompted.judge import PromptedJudge
from workstation.roles.prompted.planner import PromptedPlanner
from workstation.roles.prompted.reader import PromptedReader
from workstation.roles.prompted.writer import PromptedWriter
from workstation.roles.protocols import Judge, Planner, Reader, Writer
from workstation.text.questions import Question, parse_question


@dataclass(frozen=True, slots=True)
class Team:
    planner: Planner
    reader: Reader
    judge: Judge
    writer: Writer
    witness: BuiltInReader
    """Reads each further source alone. A language model would take minutes over them."""


def team_for(scorers: Scorers, caller: Caller, parse: Callable[[str], Question] = parse_question) -> Team:
    """Each prompted role has the built-in one behind it, for when the model fails or the budget runs out."""
    planner, reader, judge = BuiltInPlanner(scorers, parse), BuiltInReader(scorers), BuiltInJudge(scorers)
    if caller.model is None:
        return Team(planner, reader, judge, BuiltInWriter(), reader)
    return Team(
        PromptedPlanner(caller, planner),
        PromptedReader(caller, reader, scorers),
        PromptedJudge(caller, judge, scorers),
        PromptedWriter(caller),
        reader,
    )
