"""Words an outline. Each sentence that the Writer gives is checked, mended once, and else replaced by its quotation."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from workstation.core.claims import Claim
from workstation.core.plain import one_line
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.evidence.verifying import follows_firmly, grounds_of, is_a_heading_for, nearest_to
from workstation.report.quoting import Quoter
from workstation.report.sections import claim_line, facts_of, supporting
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.points import leans_back
from workstation.roles.protocols import Draft
from workstation.runs.result import Line, Section
from workstation.text.sentences import Sentence, has_title, with_own_brackets
from workstation.text.words import echoed, stems_of

# A written sentence takes the place of about this many quoted words.
A_SENTENCE = 45
MOST_SENTENCES = 8
# The least share of its words that its sources have. Entailment passes a small model's praise and reasons, and with
# three quarters of the words kept, even a comparison that it has turned round.
KEPT_WORDS = 0.8
# A written sentence with this share of its words in an earlier one makes that point again.
SAID_BEFORE = 0.8
# The first paragraph is the one that everybody reads, so it gets this many sections' time.
OPENING_COUNTS = 1.5
# In words: the most that the first paragraph is written from.
MOST_IN_VIEW = 700
# The share of the time left that the headings may take. A model too slow for all of them keeps it for the paragraphs.
FOR_HEADINGS = 0.15
LONGEST_TITLE = 160


class Chapters:
    """Writes one outline, a section at a time, and shares the language model's time among them."""

    def __init__(self, bench: Workbench, work: Work, outline: Outline) -> None:
        self._bench, self._work, self._outline = bench, work, outline
        self._quoter = Quoter(bench.sentence_at)
        self._unwritten = sum(not (one.verbatim or one.columns) for one in outline.chapters)
        self._said: list[str] = []
        self._is_of_one = len({one.evidence[0].passage.document for one in outline.claims}) == 1
        self._is_dated = not (self._is_of_one and outline.lead)

    @cached_property
    def headed(self) -> list[Chapter]:
        """The chapters, under the Writer's headings where those hold and tell one from another."""
        chapters, question = list(self._outline.chapters), self._work.question.whole
        unheaded = {n: list(self._known(one.claims)) for n, one in enumerate(chapters) if one.provisional}
        with self._bench.caller.within(FOR_HEADINGS):
            if not self._bench.caller.has_time_for(sum(one.words for own in unheaded.values() for one in own)):
                return chapters
            for n, sentences in unheaded.items():
                heading = self._bench.team.writer.head(question, sentences)
                is_new = heading and stems_of(heading) not in [stems_of(one.title) for one in chapters]
                if heading and is_new and is_a_heading_for(heading, sentences, question):
                    chapters[n] = replace(chapters[n], title=with_own_brackets(heading))
        return chapters

    def opening(self) -> list[Line]:
        claims, lead = self._outline.opening, [Line(self._outline.lead)] * bool(self._outline.lead)
        with self._bench.caller.within(OPENING_COUNTS / (OPENING_COUNTS + self._unwritten)):
            written = self._worded(claims, self._in_view(), answers=True)
        return lead + self._credited(written or [self._quoted(Entry(one)) for one in claims])

    def section(self, chapter: Chapter) -> Section:
        if not (chapter.verbatim or chapter.columns):
            with self._bench.caller.within(1 / self._unwritten):
                lines = self._worded(chapter.claims)
            self._unwritten -= 1
            if lines:
                lines = self._credited(lines, chapter.title)
                return Section(chapter.title, tuple(lines), "prose" if is_prose(lines) else "bullets")
        quoted = [self._quoted(one, chapter) for one in chapter.entries]
        quoted = self._credited(quoted, chapter.title)
        return Section(chapter.title, tuple(quoted), "table" if chapter.columns else "bullets", chapter.columns)

    def _credited(self, lines: Sequence[Line], heading: str = "") -> list[Line]:
        """Among several sources, a "we" or a "this method" says nothing until its source is named."""
        if self._outline.lead or self._is_of_one or not all(one.provisional for one in self._outline.chapters):
            return list(lines)
        credited, before, runs_on = list[Line](), None, is_prose(lines)
        for line in lines:
            passage = line.evidence[0].passage
            title = with_own_brackets(one_line(passage.document.meta.title, LONGEST_TITLE))
            # What follows a title is taken for that source's, until the next title.
            is_unclear = any(one.label for one in credited) or (line.quoted and not runs_on) or _leans(line.text)
            adds_something = passage.document != before and has_title(passage) and title != heading
            is_named = is_unclear and adds_something and not line.label
            credited.append(replace(line, label=f"{title.rstrip('.?')}:") if is_named else line)
            before = passage.document
        return credited

    def _quoted(self, entry: Entry, chapter: Chapter | None = None) -> Line:
        if entry.claim is None:
            return Line(entry.text, label=entry.label)
        if chapter and len(chapter.columns) > 2:
            # A column names its source, and says whether that is the old one.
            return replace(claim_line(self._quoter, entry.claim, entry.label), note="")
        line = claim_line(self._quoter, entry.claim, entry.label, brief=True, dated=self._is_dated and not entry.label)
        return replace(line, note="; ".join(filter(None, (entry.note, line.note))))

    def _known(self, claims: Sequence[Claim]) -> dict[Sentence, Claim]:
        return {self._quoter.sentence(one.evidence[0]): one for one in claims}

    def _in_view(self) -> list[Claim]:
        """The answer sums up the chapters too, where the model has time to read them twice."""
        claims = [claim for one in self._outline.chapters if one.provisional for claim in one.claims]
        words = sum(one.words for one in self._known([*self._outline.opening, *claims]))
        return claims if words <= MOST_IN_VIEW and self._bench.caller.has_time_for(2 * words) else []

    def _worded(self, claims: Sequence[Claim], further: Sequence[Claim] = (), *, answers: bool = False) -> list[Line]:
        """Empty if the Writer has no words of its own, or none that hold. No source is lost for being left out."""
        own, known = self._known(claims), self._known([*claims, *further])
        most = min(math.ceil(sum(one.words for one in own) / A_SENTENCE), len(own), MOST_SENTENCES) + bool(further)
        question, writer = self._work.question.whole, self._bench.team.writer
        drafts = writer.write(question, list(known), most, answers=answers) if own else []
        lines, used, quoted = list[Line](), set[Sentence](), set[Sentence]()
        for text, grounds in (self._checked(one, list(known)) for one in drafts if stems_of(one.text)):
            if text and _changes_its_subject(text, grounds, lines):
                text = None
            if text and quoted.intersection(grounds):
                continue
            if text and not self._is_repeated(text):
                evidence = tuple(dict.fromkeys(span for one in grounds for span in supporting(known[one])))
                facts = dict.fromkeys(fact for one in grounds for fact in facts_of(known[one], brief=True))
                lines.append(Line(with_own_brackets(text), evidence, note="; ".join(facts)))
            elif not text:
                # One that belongs to a later section is quoted there.
                grounds = [one for one in grounds if one in own and one not in used]
                lines += [self._quoted(Entry(known[one])) for one in grounds]
                quoted.update(grounds)
            used.update(grounds)
        if all(one.quoted for one in lines):
            return []
        heard = {one.document for one in used}
        left_out = {one.document: claim for one, claim in reversed(own.items()) if one.document not in heard}
        return lines + [self._quoted(Entry(one)) for one in reversed(left_out.values())]

    def _checked(self, draft: Draft, sentences: Sequence[Sentence]) -> tuple[str | None, list[Sentence]]:
        """Its text and its grounds; or no text, and the sentence to be quoted in its place."""
        if grounds := self._grounds(draft, sentences):
            return draft.text, grounds
        nearest = nearest_to(draft.text, sentences)[:1]
        mended = self._bench.team.writer.mend(draft, nearest[0])
        return (mended if mended and self._grounds(Draft(mended, (0,)), nearest) else None), nearest

    def _grounds(self, draft: Draft, sentences: Sequence[Sentence]) -> list[Sentence]:
        grounds = grounds_of(draft, sentences, self._bench.team.judge, KEPT_WORDS)
        return grounds if grounds and follows_firmly(draft.text, grounds, self._bench.scorers) else []

    def _is_repeated(self, text: str) -> bool:
        is_repeated = any(echoed(text, before) >= SAID_BEFORE for before in self._said)
        self._said.append(text)
        return is_repeated


def _changes_its_subject(text: str, grounds: Sequence[Sentence], before: Sequence[Line]) -> bool:
    """After a sentence from another source, "This method" or "The paper" would be taken for that source's."""
    last = {one.passage.document for line in before[-1:] for one in line.evidence}
    return _leans(text) and bool(last) and not last & {one.document for one in grounds}


def _leans(text: str) -> bool:
    return leans_back(text) or text.startswith("The ")


def is_prose(lines: Sequence[Line]) -> bool:
    """Quotations that are run together, with a sentence of our own among them, are no paragraph."""
    cited = [one for one in lines if one.evidence]
    return 2 * sum(not one.quoted for one in cited) >= len(cited) > 0
