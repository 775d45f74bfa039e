"""The opening of a look-up's report. What the Writer words is checked, and gives way to quotations if it fails."""

from workstation.evidence.outcome import Outcome
from workstation.evidence.verifying import grounds_of
from workstation.report.quoting import Quoter
from workstation.report.sections import answer_line, claim_line
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.runs.result import Line
from workstation.text.language import language_of
from workstation.text.sentences import Sentence, in_order
from workstation.text.words import plain_words

MOST_CLAIMS = 6


def opening(bench: Workbench, quoter: Quoter, work: Work, found: Outcome, *, with_question: bool) -> list[Line]:
    claims = found.all_claims
    sentences = [quoter.sentence(claim.evidence[0]) for claim in claims[:MOST_CLAIMS]]
    if found.answer:
        line = answer_line(work, found, with_question=with_question)
        is_foreign = (
            language_of(work.question.whole) != language_of(sentences[0].passage.text)
            or language_of(work.question.whole) != "en"
        )
        is_open = found.in_full != found.answer
        worded = _written(bench, work, sentences[:1], 1) if is_foreign and not (found.steps or is_open) else []
        return [line, *worded]
    label = [Line("", label=work.topic.text)] * with_question
    # An account is told in the source's own order, so that a procedure keeps its steps.
    sentences += map(quoter.sentence, found.besides)
    quoted = [
        claim_line(quoter, claims[0]) if one is sentences[0] else quoter.line((one.evidence,))
        for one in in_order(sentences)
    ]
    return label + (_written(bench, work, sentences, 2) or quoted)


def _written(bench: Workbench, work: Work, sentences: list[Sentence], most: int) -> list[Line]:
    """Empty if the Writer has no words of its own, or nothing that it wrote holds."""
    drafts = bench.team.writer.write(work.question.whole, sentences, most)
    if all(any(plain_words(draft.text) == plain_words(one.text) for one in sentences) for draft in drafts):
        return []
    checked = ((draft, grounds_of(draft, sentences, bench.team.judge)) for draft in drafts)
    return [Line(draft.text, tuple(one.evidence for one in grounds)) for draft, grounds in checked if grounds]
