"""What to search for next, and why."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workstation.research.bench import Workbench
from workstation.research.state import Lead, State, Work
from workstation.runs.plan import Move, Query
from workstation.text.names import names_in
from workstation.text.questions import YEAR
from workstation.text.words import STOP_WORDS, content_words, plain_words, stem, stems_of, word_spans

# Two queries that share this much of their words find the same passages.
REPEAT_OVERLAP = 0.85
SOURCES_TERMS = 3
# In content words, after an opening verb. With fewer beside its names, a question only asks to be told about those.
A_SUBJECT = 3


def wording(bench: Workbench, work: Work) -> str:
    """The step as a query, with the user's synonyms. Inside the documents that a name chose, the name says nothing."""
    text = work.question.whole
    if work.scope.strict:
        text = work.question.text
        for name in work.scope.names:
            text = re.sub(rf"(?:\b(?:for|of|in|according to) )?{re.escape(name)}(?:['’]s?)?", "", text)
        text = YEAR.sub(lambda year: year[2] or f"20{year[1]}", text)
    groups = (group for group in bench.settings.research.synonyms if any(_has(text, one) for one in group))
    others = [one for group in groups for one in group if not _has(text, one)]
    return " ".join((*text.split(), *filter(None, [work.step.setting]), *others))


def first_queries(bench: Workbench, state: State, work: Work) -> tuple[Query, ...]:
    # The vectors that shift a survey's later queries are made from what was read.
    is_learnt = work.scope.strict or state.pool_of(work) is not work or _has_synonyms(bench, work)
    first = _query(bench, work, wording(bench, work), "ask", learnt=is_learnt)
    names = work.question.named[:2] if work.gathers and state.pool_of(work) is work and not work.scope.strict else ()
    if len(work.step.options) > 1 and not work.scope.by_file:
        asked = (" ".join((one, *work.step.aspects)) for one in work.step.options)
        return first, *(_query(bench, work, text, "narrow", learnt=is_learnt) for text in asked)
    by_name = [_query(bench, work, first.text, "narrow", name, learnt=is_learnt) for name in names]
    # Few passages name the firm whose files they are.
    subject = subject_of(work) if names else ""
    return first, *by_name, *([_query(bench, work, subject, "pivot", learnt=is_learnt)] if subject else [])


def subject_of(work: Work) -> str:
    """The question without its names, if it has any, and a subject apart from them."""
    has_both = work.question.named and len(stems_of(work.question.unnamed.partition(" ")[2])) >= A_SUBJECT
    return " ".join(work.question.unnamed.split()) if has_both else ""


def follow_queries(bench: Workbench, work: Work, leads: Sequence[Lead]) -> tuple[Query, ...]:
    """Each lead, with what the sentences that gave it leave of the question."""
    queries = []
    for lead in leads:
        covered = stems_of(" ".join(one.in_context for one in lead.path))
        spans = (
            span
            for word, *span in word_spans(work.question.text)
            if word not in STOP_WORDS and stem(word) not in covered
        )
        rest = " ".join(work.question.text[start:end] for start, end in spans)
        queries.append(_query(bench, work, f"{lead.name} {rest}".strip(), "follow", lead.name))
    return tuple(queries)


def later_queries(bench: Workbench, work: Work) -> tuple[Query, ...]:
    """The first batch that has something new in it."""
    fresh = (tuple(one for one in batch if not is_repeat(one, work.sent)) for batch in _batches(bench, work))
    return next(filter(None, fresh), ())


def is_repeat(query: Query, earlier: Sequence[Query]) -> bool:
    words = set(content_words(query.text))
    for other in earlier:
        theirs = set(content_words(other.text))
        same_place = (other.documents, other.phrase) == (query.documents, query.phrase)
        if same_place and len(words & theirs) >= REPEAT_OVERLAP * len(words | theirs):
            return True
    return False


def _batches(bench: Workbench, work: Work) -> Iterator[list[Query]]:
    if bench.revision and not bench.revision.searches:
        return
    text, found, is_own = wording(bench, work), work.outcome, work.topic.author == "user"
    has_others = bench.grows or (bench.shelf.size() > 1 and not work.scope.strict)
    if found and work.growing and has_others:
        # More of the same: what has been found shows how the sources word it.
        newest = (claim.answer or " ".join(names_in(claim.evidence[0].quote)[:1]) for claim in found.claims[-4:])
        yield [_query(bench, work, " ".join((text, *newest)), "expand")]
    if found and found.conflicts and not work.tried("reconcile"):
        sides = " or ".join(side.statement for side in found.conflicts[0].sides)
        yield [_query(bench, work, f"{text} {sides}", "reconcile")]
    if found and work.step.form == "fact" and is_own and has_others and not found.steps and found.claims[0].origins < 2:
        yield [_query(bench, work, text, "corroborate", str(found.answer))] if not work.tried("corroborate") else []
    if found or not is_own or (work.scope.missing and not bench.grows):
        return
    if not work.tried("expand"):
        others = bench.team.planner.reword(work.question.whole) if bench.budget.left().cycles > 0 else []
        reworded = [_query(bench, work, one, "expand", learnt=False) for one in others]
        batch = [replace(one, author="model") for one in reworded] or [
            _query(bench, work, " ".join((text, *_sources_terms(bench, work))), "expand")
        ]
        yield batch + [_query(bench, work, text, "narrow", name) for name in _overlooked(bench, work)[:1]]
    # Another framing: the measure alone, in case the sources call its owner something else.
    measure = " ".join(word for word in plain_words(work.question.unnamed) if word not in STOP_WORDS)
    yield [_query(bench, work, measure, "pivot")] if measure and has_others else []


def _query(bench: Workbench, work: Work, text: str, move: Move, phrase: str = "", *, learnt: bool = True) -> Query:
    within = work.scope.documents if work.scope.strict else ()
    return Query(text, work.id, move, work.topic.private or (learnt and bench.private), within, phrase)


def _has(text: str, phrase: str) -> bool:
    return f" {' '.join(map(stem, plain_words(phrase)))} " in f" {' '.join(map(stem, plain_words(text)))} "


def _has_synonyms(bench: Workbench, work: Work) -> bool:
    return any(_has(work.question.whole, one) for group in bench.settings.research.synonyms for one in group)


def _sources_terms(bench: Workbench, work: Work) -> list[str]:
    """The rarest words of the quotation that came closest: what the sources call the subject."""
    quote = work.closest[0].quote if work.closest else ""
    weights = bench.weights(quote)
    words = (word for word in plain_words(quote) if word.isalpha() and stem(word) in weights)
    new = [word for word in dict.fromkeys(words) if stem(word) not in work.question.words]
    return sorted(new, key=lambda word: -weights[stem(word)])[:SOURCES_TERMS]


def _overlooked(bench: Workbench, work: Work) -> list[str]:
    """The question's names that the best passage lacks, though the shelf has them."""
    seen = stems_of(work.hits[0].passage.in_context) if work.hits else frozenset()
    return [name for name in work.question.named if not stems_of(name) <= seen and bench.shelf.count(name)]
