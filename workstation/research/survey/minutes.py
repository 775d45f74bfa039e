"""A meeting as a whole: its decisions, who is to do what, the open points, and what else was said."""

import re

from workstation.core.documents import Document
from workstation.core.wording import count, listed
from workstation.evidence.outline import Chapter, Outline
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.headings import place_of
from workstation.research.survey.summary import central, entries_for, statements_of, typical
from workstation.roles.protocols import Stage
from workstation.text.sentences import Sentence, date_of, flat, in_order
from workstation.text.times import in_words

# The Judge takes about a quarter of a second for each.
MOST_STAGED = 120
# A sentence that so many documents have is part of the form.
BOILERPLATE = 4
MOST_ITEMS = 12

# In the order in which they get their words, each with the share of those left that it may take.
KINDS: dict[Stage, tuple[str, str, float]] = {
    "decision": ("Decisions", "decision", 0.6),
    "action": ("Who is to do what", "action", 0.8),
    "open": ("Open points", "open point", 0.6),
}
_COUNTS_AS: dict[Stage, Stage] = {"reversal": "decision", "proposal": "open"}
_MINUTES = re.compile(r"(?i)\b(?:minutes|meeting)\b")


def are_minutes(document: Document) -> bool:
    return bool(date_of(document) and _MINUTES.search(f"{document.meta.title} {document.name}".replace("_", " ")))


def minutes(bench: Workbench, work: Work, document: Document, words: int) -> Outline | None:
    said = typical(statements_of(bench, document), MOST_STAGED)
    if not (said := [one for one in said if bench.shelf.count(one.evidence.quote) < BOILERPLATE] or said):
        return None
    stages = {one: bench.team.judge.stage(flat(one.evidence)) for one in said}
    chapters, taken, cut = list[Chapter](), list[Sentence](), list[str]()
    for stage, (title, noun, share) in KINDS.items():
        own = [one for one in said if _COUNTS_AS.get(stages[one], stages[one]) == stage]
        allowed = share * (words - sum(one.words for one in taken))
        if kept := central(bench, own, allowed, taken=taken):
            chapters.append(Chapter(title, entries_for(bench, work, kept), verbatim=True))
            is_cut = sum(one.words for one in own) > allowed and len(kept) < len(own)
            cut += [f"{len(kept)} of {count(len(own), noun)}"] * is_cut
            taken += kept
    others = [one for one in said if stages[one] == "fact"]
    if told := central(bench, others, words - sum(one.words for one in taken), taken=taken):
        chapters.append(Chapter("Also discussed" if chapters else "What was discussed", entries_for(bench, work, told)))
    lead = f"This summarises the meeting of {in_words(date_of(document) or '')} ({document.name}).{_agenda(said)}"
    return Outline(tuple(chapters), lead=lead + f" At this length it gives {listed(cut)}." * bool(cut), share=1.0)


def _agenda(said: list[Sentence]) -> str:
    title = said[0].document.meta.title
    items = [one.rstrip(".?") for one in dict.fromkeys(map(place_of, in_order(said))) if not title.startswith(one[:20])]
    shown = items[:MOST_ITEMS] + ["and more"] * (len(items) > MOST_ITEMS)
    return f" It dealt with: {'; '.join(shown)}." * bool(items)
