"""Settles what a survey is of, and how long its report is, once the documents can be looked at."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from workstation.core.documents import Document
from workstation.research.bench import Workbench
from workstation.research.scope import MOST_NAMED, Scope
from workstation.research.state import State, Work
from workstation.roles.protocols import Shape, Step
from workstation.text.questions import length_in
from workstation.text.times import without_times
from workstation.text.words import stems_of

WORDS = {"quick": 220, "auto": 350, "standard": 350, "deep": 1000}
# Against those words: what one document says on a subject, and what a table or a meeting may have.
IN_ONE, IN_A_TABLE = 0.4, 1.5
# A whole document's summary has at most this share of its words, and no fewer than the second figure.
OF_A_WHOLE, SHORTEST = 0.35, 120

_FOLDER = re.compile(r"(?i)\b(?:folder|directory)\b")


def aimed(bench: Workbench, step: Step, scope: Scope) -> tuple[Step, Scope]:
    """A document, a meeting or a folder that is asked about as a whole is read whole, and needs no dimensions."""
    is_dated = bool(scope.series and (scope.documents or all(time.day for time in scope.times)))
    if step.shape == "comparison":
        return step, scope
    left = stems_of(without_times(step.subject) if is_dated else step.subject) - stems_of(" ".join(scope.names))
    is_named = is_dated or (scope.strict and (step.shape == "summary" or scope.by_file))
    if step.shape == "whole" or (is_named and left <= _titles(bench, scope.documents)):
        return replace(step, parts=(), shape="whole"), replace(scope, strict=scope.strict or is_dated)
    if (is_dated and scope.documents) or scope.strict:
        return replace(step, parts=(), shape=_plain(step)), replace(scope, strict=True)
    if own := _in_folder(bench, step) or (_called(bench, step.subject) if step.shape == "summary" else []):
        return replace(step, parts=(), shape="whole"), Scope(tuple(one.id for one in own), strict=True)
    return replace(step, parts=step.parts if bench.shelf.size() > 1 or bench.grows else (), shape=_plain(step)), scope


def words_for(bench: Workbench, state: State, work: Work, share: float = 1.0, of: Sequence[Document] = ()) -> int:
    """What the user has asked for, or else this share of what the depth gives, and less for short documents.

    Questions that came as one share the report.
    """
    together = max(len(state.asked), 1) if state.root.step.join == "each" else 1
    if asked := bench.settings.research.words or length_in(work.question.whole):
        return asked // together
    size = sum(len(bench.text_of(one).split()) for one in of)
    own = WORDS[state.depth] * share / math.sqrt(together)
    return round(min(own, max(size * OF_A_WHOLE * share, SHORTEST)) if of else own)


def _plain(step: Step) -> Shape:
    return "synthesis" if step.shape == "summary" else step.shape


def _titles(bench: Workbench, documents: Sequence[str]) -> frozenset[str]:
    return stems_of(" ".join(bench.shelf.document(one).meta.title for one in documents))


def _called(bench: Workbench, subject: str) -> list[Document]:
    """The one document in force whose title or file name has all of these words."""
    found = [
        one
        for one in bench.shelf.named(subject, limit=MOST_NAMED)
        if stems_of(subject) <= stems_of(f"{one.meta.title} {one.name}")
    ]
    bench.find_successors(found)
    found = list({one.version: one for one in found if one.id not in bench.successors}.values())
    return found if len(found) == 1 else []


def _in_folder(bench: Workbench, step: Step) -> list[Document]:
    if not _FOLDER.search(step.text):
        return []
    wanted = stems_of(_FOLDER.sub("", step.subject))
    return [one for one in bench.shelf.documents() if wanted in map(stems_of, PurePath(one.path or "").parts[1:-1])]
