"""A short synthesis that the Writer drafts in one go. It keeps only what can be traced to a source's sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workstation.core.claims import Claim
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.evidence.tracing import items_in, origin_of, with_its_complement
from workstation.evidence.verifying import is_a_heading_for
from workstation.report.chapters import Chapters
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.state import Work
from workstation.research.survey.headings import headings_for
from workstation.research.survey.points import claims_of, is_bound, leans_back
from workstation.roles.protocols import Draft, Paragraph
from workstation.runs.result import Line
from workstation.text.language import language_of
from workstation.text.sentences import Sentence, with_own_brackets
from workstation.text.words import stems_of

# The share of the time left that the draft may take. The rest is for mending it.
FOR_THE_DRAFT = 0.55
# A model takes in about so many words in the time in which it writes one.
READ_FOR_A_WRITTEN = 2
# A draft that rests on fewer sentences is mostly invented, and the report is then written section by section.
FEWEST_TRACED = 3
OTHER_SOURCES = "Other sources"

Traced = dict[Sentence, str]
"""Each source's sentence, with what the draft makes of it."""


class Drafted(Chapters):
    """Its outline is the draft's, and each of its claims comes with the draft's words for it."""

    def __init__(
        self,
        bench: Workbench,
        work: Work,
        outline: Outline,
        drafts: Mapping[Claim, str],
        in_brief: Sequence[Line],
    ) -> None:
        super().__init__(bench, work, outline)
        self._drafts, self._in_brief = drafts, in_brief

    def opening(self) -> list[Line]:
        return [*self._in_brief, *super().opening()]

    @property
    def _is_a_synthesis(self) -> bool:
        return True

    def _worded(self, claims: Sequence[Claim], further: Sequence[Claim] = (), *, answers: bool = False) -> list[Line]:
        lines: list[Line] = []
        for sentence, claim in self._known(claims).items():
            lines.append(self._written(sentence, claim, lines) or self._quoted(Entry(claim)))
        return lines

    def _written(self, sentence: Sentence, claim: Claim, before: Sequence[Line]) -> Line | None:
        if not (drafted := self._drafts.get(claim)):
            return None
        pair = with_its_complement(drafted, sentence, self.outline.material, self._bench.scorers)
        if not (pair and (grounds := self._grounds(Draft(drafted, (0, 1)), pair))):
            text, grounds = self._checked(Draft(drafted, (0,)), [sentence])
        else:
            text = drafted
        # Its "This method" meant whatever the draft had before it.
        goes_on = any(one.evidence[0].passage == sentence.passage for one in before[-1:]) and leans_back(sentence.text)
        if not text or (leans_back(text) and not goes_on) or self._is_repeated(text):
            return None
        line = self._line(text, [claim])
        return replace(line, evidence=(*line.evidence, *(one.evidence for one in grounds if one != sentence)))


def drafted(bench: Workbench, work: Work, outline: Outline) -> Drafted | None:
    """None if there is no Writer with the time for it, or if too little of its draft can be traced."""
    claims = {bench.sentence_at(one.evidence[0]): one for one in outline.claims}
    words, question = sum(one.words for one in claims), work.question.whole
    # Words in another language cannot be traced.
    if not outline.material or language_of(question) != language_of(" ".join(one.text for one in claims)):
        return None
    with bench.caller.within(FOR_THE_DRAFT):
        sizes = {outline.material: sum(one.words for one in outline.material), tuple(claims): words}
        shown = next((one for one, n in sizes.items() if bench.caller.has_time_for(n + READ_FOR_A_WRITTEN * words)), ())
    if not (paragraphs := bench.team.writer.compose(question, shown, words) if shown else []):
        return None
    lists = {one: found for one in paragraphs[0].sentences if (found := items_in(one, shown))}
    items = {item: origin for found in lists.values() for item, origin in found.items()}
    paragraphs[0] = Paragraph("", tuple(one for one in paragraphs[0].sentences if one not in lists))
    parts = _traced(paragraphs, shown)
    if sum(map(len, parts)) < FEWEST_TRACED:
        return None
    sections = [(one.heading, part) for one, part in zip(paragraphs[1:], parts[1:], strict=True) if part]
    first = parts[0] if parts[0] or items else sections.pop(0)[1]
    used = [*first, *(one for _, part in sections for one in part)]
    listed = list(items.values())
    others = _others(bench, question, [*listed, *claims], used, sure=listed)
    known = _claims_for(bench, work, [*used, *others], claims, shown)
    headings = _headings(bench, work, sections)
    chapters = [
        Chapter(heading, tuple(Entry(known[one]) for one in part))
        for heading, (_, part) in zip(headings, sections, strict=True)
    ]
    chapters += [Chapter(OTHER_SOURCES, tuple(Entry(known[one]) for one in others), verbatim=True)] * bool(others)
    made = Outline(tuple(chapters), tuple(known[one] for one in first), material=tuple(shown))
    drafts = {known[one]: text for part in parts for one, text in part.items()}
    return Drafted(bench, work, made, drafts, _in_brief(items))


def _in_brief(items: Mapping[str, Sentence]) -> list[Line]:
    """No one source bears out a sentence that lists what several have, so only its items are kept, in words of ours."""
    evidence = tuple(dict.fromkeys(one.evidence for one in items.values()))
    return [Line(with_own_brackets(f"In brief, the sources name: {'; '.join(items)}."), evidence)] if items else []


def _traced(paragraphs: Sequence[Paragraph], sentences: Sequence[Sentence]) -> list[Traced]:
    """Each point is made once, in the first paragraph that has it."""
    parts: list[Traced] = []
    for paragraph in paragraphs:
        part: Traced = {}
        last = None
        for text in paragraph.sentences:
            # The draft may run two sources together, with a "This method" that is not the same one.
            goes_on = leans_back(text) and last is not None
            origin = origin_of(text, [one for one in sentences if not goes_on or one.document == last])
            last = origin.document if origin else last
            if origin and not any(origin in one for one in parts):
                is_halved = list(part)[-1:] == [origin] and len(stems_of(text) - stems_of(part[origin])) > 2
                part[origin] = f"{part[origin]} {text}" if is_halved else part.get(origin, text)
        parts.append(part)
    return parts


def _others(
    bench: Workbench, question: str, points: Sequence[Sentence], used: Sequence[Sentence], sure: Sequence[Sentence]
) -> list[Sentence]:
    """The best point of each source that the draft passed over, unless the Writer finds it beside the question."""
    heard = {one.document for one in used}
    left = sorted((one for one in points if one.document not in heard), key=is_bound)
    firsts = sorted({one.document: one for one in reversed(left)}.values(), key=left.index)
    return [one for one in firsts if one in sure or bench.team.writer.can_use(question, one)]


def _claims_for(
    bench: Workbench,
    work: Work,
    sentences: Sequence[Sentence],
    claims: Mapping[Sentence, Claim],
    material: Sequence[Sentence],
) -> dict[Sentence, Claim]:
    """Those that the loop made have been set against the other sources, and are kept."""
    fresh = [one for one in dict.fromkeys(sentences) if one not in claims]
    points, others = ([Ranked(one, 0, 0.3) for one in some] for some in (fresh, material))
    return {**claims, **dict(zip(fresh, claims_of(bench, work.question, points, others), strict=True))}


def _headings(bench: Workbench, work: Work, sections: Sequence[tuple[str, Traced]]) -> list[str]:
    """The draft's own, where what is left of the section still fits it."""
    if not sections:
        return []
    picked = headings_for([list(part) for _, part in sections], work.question.words, bench.scorers)
    headings: list[str] = []
    for (own, part), other in zip(sections, picked, strict=True):
        fits = is_a_heading_for(own, list(part), work.question.whole) and stems_of(own) not in map(stems_of, headings)
        headings.append(with_own_brackets(own) if fits else other)
    return headings
