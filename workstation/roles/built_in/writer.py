"""The built-in Writer. It has no words of its own, and quotes."""

from collections.abc import Sequence

from workstation.roles.protocols import Draft
from workstation.text.sentences import Sentence, in_order


class BuiltInWriter:
    def write(self, question: str, sentences: Sequence[Sentence], most: int) -> list[Draft]:
        return [Draft(one.text, (sentences.index(one),)) for one in in_order(sentences[:most])]
