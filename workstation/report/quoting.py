"""Shows a quotation with what it needs to be understood: its speaker, date, agenda item or caption."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workstation.core.claims import Evidence
from workstation.core.plain import one_line
from workstation.runs.result import Line
from workstation.text.sentences import Sentence, flat, with_own_brackets


def quotation(evidence: Evidence) -> str:
    """A row reads better with semicolons than with the bars that it is stored with."""
    return with_own_brackets(flat(evidence) if evidence.passage.role == "table" else evidence.quote)


@dataclass(frozen=True, slots=True)
class Quoter:
    sentence: Callable[[Evidence], Sentence]

    def line(
        self, evidence: Sequence[Evidence], label: str = "", facts: Sequence[str] = (), *, dated: bool = True
    ) -> Line:
        """Quotes the first, and cites all."""
        first = evidence[0]
        caption = one_line(first.passage.caption, 120) if first.passage.role == "table" else ""
        note = "; ".join(filter(None, (self.sentence(first).attribution(dated=dated), caption, *facts)))
        return Line(quotation(first), tuple(evidence), label, quoted=True, note=note)
