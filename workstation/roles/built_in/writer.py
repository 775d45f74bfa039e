"""The built-in Writer. It has no words of its own, so a report keeps its quotations."""

from collections.abc import Sequence

from workstation.roles.protocols import Draft
from workstation.text.sentences import Sentence


class BuiltInWriter:
    def write(self, question: str, sentences: Sequence[Sentence], most: int, *, answers: bool = True) -> list[Draft]:
        return []

    def mend(self, draft: Draft, sentence: Sentence) -> str | None:
        return None

    def head(self, question: str, sentences: Sequence[Sentence]) -> str | None:
        return None
