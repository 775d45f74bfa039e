"""Scores the workstation on questions whose answers and sources are known."""

from workstation.api.evaluation.cases import Case, Expected, read_cases
from workstation.api.evaluation.scores import Scores, answer_f1
from workstation.api.evaluation.summary import Summary, summarise
from workstation.api.evaluation.trials import Result, evaluate, unknown_sources

__all__ = [
    "Case",
    "Expected",
    "Result",
    "Scores",
    "Summary",
    "answer_f1",
    "evaluate",
    "read_cases",
    "summarise",
    "unknown_sources",
]
