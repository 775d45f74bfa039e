"""Checking claims and drafts, as a front end sees it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Event

from ingest.document import Document as Draft
from ingest.document import Unreadable
from ingest.read import read_file
from workstation.core.documents import Document
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.plain import one_line
from workstation.core.scorers import LanguageModel, Scorers
from workstation.core.settings.evidence import EvidenceSettings
from workstation.evidence.context import Context
from workstation.report.exports.saving import require_place_for_findings
from workstation.report.margin import VERDICTS, heading, remarks, tally
from workstation.research.checking import Check, check_claim
from workstation.research.drafts import Written, sentences_of_draft
from workstation.roles.prompted.calls import Caller
from workstation.roles.team import team_for
from workstation.runs.budget import Budget, Limits
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox
from workstation.sources.shelf import Shelf
from workstation.text.names import proper_names
from workstation.text.words import echoed, plain_words

__all__ = [
    "VERDICTS",
    "Check",
    "Checker",
    "heading",
    "open_draft",
    "read_draft",
    "remarks",
    "require_claim",
    "require_place_for_findings",
    "tally",
]

# The entailment model reads a claim together with its evidence, in one window.
LONGEST_CLAIM = 1000
# The share of a remark's content words that a quotation has, if it is about the same thing.
ECHOED = 0.75
# At a second or two for each, more sentences than this would take most of an hour.
LONGEST_DRAFT = 2000
A_CLAIM = Limits(cycles=1, seconds=180, tokens=6_000, sources=50, queries=20)


def require_claim(claim: str) -> str:
    claim = one_line(claim)
    if not plain_words(claim):
        raise UsageError("The claim is empty.", "Give one statement, in quotes.")
    if len(claim) > LONGEST_CLAIM:
        raise UsageError(f"The claim is over {LONGEST_CLAIM:,} characters long.", "Put it in a file, and use --draft.")
    return claim


def open_draft(path: Path) -> Draft:
    try:
        return read_file(path.expanduser())[0]
    except Unreadable as error:
        raise WorkstationError(f"The draft {path} {error}.", "Check the path, or save it as text.") from error


def read_draft(path: Path) -> list[Written]:
    """The sentences of a file, in order."""
    sentences = list(islice(sentences_of_draft(open_draft(path)), LONGEST_DRAFT + 1))
    if not sentences:
        raise WorkstationError(f"The draft {path} has no sentence to check.")
    if len(sentences) > LONGEST_DRAFT:
        raise UsageError(f"The draft has over {LONGEST_DRAFT:,} sentences.", "Check it a part at a time.")
    return sentences


def _is_spoken_of(check: Check) -> bool:
    """What looks like a remark is a statement if a source settles it, and it has a name or that source's words."""
    is_echoed = any(echoed(check.claim, one.quote) >= ECHOED for one in check.evidence)
    return check.verdict != "not_found" and bool(is_echoed or proper_names(check.claim))


class Checker:
    """Checks claims against one view."""

    def __init__(
        self,
        shelf: Shelf,
        scorers: Scorers,
        settings: EvidenceSettings,
        model: Callable[[], LanguageModel | None] = lambda: None,
    ) -> None:
        self._shelf, self._scorers, self._settings, self._model = shelf, scorers, settings, model
        self._has_failed = False

    def check(self, claim: str) -> Check:
        return self._check(require_claim(claim), lambda _: False)

    def check_draft(self, path: Path) -> Iterator[Check]:
        """Opinions and transitions are passed over. A draft that is in the library is no evidence for itself."""
        sentences, itself = read_draft(path), path.expanduser().resolve()
        judge = team_for(self._scorers, self._caller()).judge

        @cache
        def checked(claim: str, under: str) -> Check | None:
            found = self._check(claim, lambda one: Path(one.path or "").resolve() == itself, under)
            return found if _is_spoken_of(found) or judge.asserts(claim) else None

        checks = ((checked(one_line(one.claim, LONGEST_CLAIM), one.heading), one.span) for one in sentences)
        return (replace(found, span=span) for found, span in checks if found)

    def _check(self, claim: str, leave_out: Callable[[Document], bool], under: str = "") -> Check:
        caller = self._caller()
        caller.warm(on_the_clock=False)
        judge = team_for(self._scorers, caller).judge
        context = Context(self._scorers, self._settings, lambda one: self._shelf.text(one.id), judge)
        found = check_claim(claim, self._shelf, context, leave_out=leave_out, heading=under)
        self._has_failed = caller.model is None
        usage = replace(caller.budget.usage(), cycles=found.usage.cycles, queries=found.usage.queries)
        return replace(found, usage=usage, notes=(*found.notes, *caller.outbox.notices))

    def _caller(self) -> Caller:
        """A model that was given up for one sentence is not waited for again at each of the others."""
        return Caller(None if self._has_failed else self._model(), Budget(A_CLAIM), Journal(), Outbox(), Event())
