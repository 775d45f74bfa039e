"""Checking claims and drafts, as a front end sees it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.document import Unreadable
from ingest.read import read_file
from workstation.core.claims import Stance
from workstation.core.documents import Document
from workstation.core.errors import ModelFailed, UsageError, WorkstationError
from workstation.core.plain import one_line
from workstation.core.scorers import LanguageModel, Prompt, Scorers
from workstation.core.settings.evidence import EvidenceSettings
from workstation.evidence.context import Context
from workstation.evidence.words import plain_words
from workstation.research.budget import Usage
from workstation.research.checking import Check, check_claim, claims_in
from workstation.sources.shelf import Shelf

__all__ = ["Check", "Checker", "read_draft", "require_claim"]

# The entailment model reads a claim together with its evidence, in one window.
LONGEST_CLAIM = 1000
# At a second or two for each, more sentences than this would take most of an hour.
LONGEST_DRAFT = 2000
# What one claim may spend on the language model.
MOST_CALLS = 2
CALL_SECONDS = 20.0


def require_claim(claim: str) -> str:
    claim = one_line(claim)
    if not plain_words(claim):
        raise UsageError("The claim is empty.", "Give one statement, in quotes.")
    if len(claim) > LONGEST_CLAIM:
        raise UsageError(f"The claim is over {LONGEST_CLAIM:,} characters long.", "Put it in a file, and use --draft.")
    return claim


def read_draft(path: Path) -> list[str]:
    """The claims that a file makes, in order."""
    try:
        draft = read_file(path.expanduser())[0]
    except Unreadable as error:
        raise WorkstationError(f"The draft {path} {error}.", "Check the path, or save it as text.") from error
    claims = [one_line(claim, LONGEST_CLAIM) for claim in dict.fromkeys(claims_in(draft))]
    if not claims:
        raise WorkstationError(f"The draft {path} has no sentence to check.")
    if len(claims) > LONGEST_DRAFT:
        raise UsageError(f"The draft has over {LONGEST_DRAFT:,} sentences.", "Check it a part at a time.")
    return claims


class Checker:
    """Checks claims against one view. `model` is called on the first close call, so that most checks never load it."""

    def __init__(
        self,
        shelf: Shelf,
        scorers: Scorers,
        settings: EvidenceSettings,
        model: Callable[[], LanguageModel | None] = lambda: None,
    ) -> None:
        self._shelf, self._model = shelf, model
        self._context = Context(scorers, settings, lambda document: shelf.text(document.id))

    def check(self, claim: str) -> Check:
        return self._check(require_claim(claim), lambda _: False)

    def check_draft(self, path: Path) -> Iterator[Check]:
        """A draft that is itself in the library is no evidence for what it says."""
        claims, itself = read_draft(path), path.expanduser().resolve()
        return (self._check(claim, lambda one: Path(one.path or "").resolve() == itself) for claim in claims)

    def _check(self, claim: str, leave_out: Callable[[Document], bool]) -> Check:
        judge = _Judge(self._model)
        found = check_claim(claim, self._shelf, replace(self._context, judge=judge), leave_out=leave_out)
        usage = replace(
            judge.usage, cycles=found.usage.cycles, queries=found.usage.queries, seconds=found.usage.seconds
        )
        return replace(found, usage=usage)


class _Judge:
    def __init__(self, model: Callable[[], LanguageModel | None]) -> None:
        self._model = model
        self.usage = Usage()

    def __call__(self, premise: str, hypothesis: str) -> Stance | None:
        model = self._model() if self.usage.llm_calls < MOST_CALLS else None
        if model is None:
            return None
        from workstation.research import prompts

        prompt = Prompt(prompts.JUDGE, f"Text: {one_line(premise, 700)}\nClaim: {one_line(hypothesis, 400)}", 16)
        if model.estimate_seconds(prompt) > CALL_SECONDS:
            return None
        usage = self.usage = replace(self.usage, llm_calls=self.usage.llm_calls + 1)
        try:
            reply = model.ask(prompt, prompts.Judgement, seconds=CALL_SECONDS)
        except ModelFailed:
            return None
        tokens = usage.prompt_tokens + reply.prompt_tokens, usage.output_tokens + reply.output_tokens
        self.usage = replace(usage, prompt_tokens=tokens[0], output_tokens=tokens[1])
        return reply.value.stance
