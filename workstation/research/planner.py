"""The built-in planner: chooses a question's operation from its grammar, and adds the topics that it needs."""

import re

from workstation.evidence.words import content_words
from workstation.research.comparisons import find_comparison
from workstation.research.descriptions import ask_for, find_description
from workstation.research.dimensions import DIMENSIONS
from workstation.research.formulas import figures_in, find_formula, is_owner
from workstation.research.inquiry import Inquiry
from workstation.research.intent import operation_for
from workstation.research.plan import Author
from workstation.research.question import AUXILIARY, WH, Question
from workstation.research.scope import Scope
from workstation.research.statements import subject_of
from workstation.research.track import Track
from workstation.research.vocabulary import spell_out_chains

_SECOND_QUESTION = re.compile(rf",? and (?={WH} (?:\w+ )?{AUXILIARY}\b)", re.I)
_NOW = re.compile(r"\b(?:now|today|current(?:ly)?|latest|at present|still)\b", re.I)


def plan(inquiry: Inquiry, text: str, parent: Track | None = None, author: Author = "user") -> Track:
    """Adds a question to the plan, with the topics that its answer depends on."""
    question = inquiry.parse(spell_out_chains(text))
    if scope := _document_asked_about(inquiry, question):
        return _add_dimensions(inquiry, inquiry.add(question, parent, "survey", author=author, scope=scope))
    operation = operation_for(question, inquiry.shelf.size())
    if operation in ("survey", "collect"):
        track = inquiry.add(question, parent, operation, author=author)
        return _add_dimensions(inquiry, track) if operation == "survey" else track
    second = _SECOND_QUESTION.search(question.masked)
    if second and re.match(rf"(?i){WH}\b", question.masked):
        track = plan(inquiry, question.text[: second.start()] + "?", parent, author)
        subject = " ".join(question.around(0, second.start(), "", "").named[:1])
        rest = question.text[second.end() :].capitalize()[0] + question.text[second.end() + 1 :]
        plan(inquiry, re.sub(r"\b(?:it|he|she|they)\b", subject, rest, count=1) if subject else rest, track, author)
        return track
    if formula := find_formula(question):
        track = inquiry.add(question, parent, "calculate", author=author, formula=formula)
        _add_figures(inquiry, track)
    elif comparison := find_comparison(question):
        track = inquiry.add(question, parent, "compare", author=author, comparison=comparison)
        for option, asked in zip(comparison.options, comparison.questions, strict=True):
            side = inquiry.add(
                inquiry.parse(asked), track, label=option, is_statement=comparison.measure == "statement"
            )
            if not side.is_statement:
                decompose(inquiry, side)
    else:
        track = inquiry.add(question, parent, author=author)
        decompose(inquiry, track)
    return track


def decompose(inquiry: Inquiry, track: Track, *, loosely: bool = False) -> None:
    """If the question describes something without naming it, adds the topic that finds the name."""
    settings = inquiry.settings
    if not settings.follow_leads or track.hops >= settings.max_hops or track.scope.strict or inquiry.shelf.size() < 2:
        return
    description = find_description(track.question)
    if description and description.firm != loosely:
        inquiry.add(ask_for(track.question, description), track, description=description, hops=track.hops)


def _document_asked_about(inquiry: Inquiry, question: Question) -> Scope | None:
    """A question on how things stand now with a document's title is a survey of it, and of what replaced it."""
    pieces = re.split(r": | [-–—] |[\"“”]", question.text)
    if not _NOW.search(question.text) or len(pieces) < 2:
        return None
    for piece in sorted(pieces, key=lambda piece: bool(_NOW.search(piece)))[:3]:
        words = set(content_words(piece))
        found = inquiry.shelf.named(piece, limit=5) if words else []
        titled = [
            one for one in found if len(words & (title := set(content_words(one.meta.title)))) >= 0.6 * len(title)
        ]
        if titled:
            inquiry.find_successors(titled[:2])
            documents = [one for document in titled[:2] for one in (inquiry.latest(document.id), document.id)]
            return Scope(tuple(dict.fromkeys(documents)), strict=True)
    return None


def _add_dimensions(inquiry: Inquiry, track: Track) -> Track:
    subject = subject_of(inquiry, track)
    for dimension in DIMENSIONS:
        asked = Question(f"{subject[:1].upper()}{subject[1:]}: {dimension.terms}", ())
        # The subject may be a document's title.
        inquiry.add(
            asked, track, "survey", private=subject not in track.question.text, label=dimension.title, scope=track.scope
        )
    return track


def _add_figures(inquiry: Inquiry, track: Track) -> None:
    question = track.question
    owner = " ".join(question.text[a:b] for a, b in question.names if is_owner(question, a, b))
    assert track.formula is not None
    for figure in dict.fromkeys(figures_in(track.formula.term)):
        when = f" in {figure.year}" if figure.year else ""
        whose = f"the {figure.measure} of {owner}" if owner else figure.measure
        asked = inquiry.parse(figure.question or f"What was {whose}{when}?")
        asked = Question(asked.text, asked.names, f"{question.text} {question.aside}")
        inquiry.add(asked, track, label=str(figure), figure=figure, scope=track.scope if track.scope.strict else None)
