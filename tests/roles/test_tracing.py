"""A model's reply is freed of the question that it repeats, and set against the words of its source."""

import pytest

from workstation.roles.prompted.tracing import without_restating
from workstation.text.answers import as_written, can_answer
from workstation.text.names import spelled_out


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("When does the ferry leave?", "The ferry leaves at noon", "at noon"),
        ("Who keeps the drill log?", "Piet Osk keeps the drill log", "Piet Osk"),
        ("Who keeps the drill log?", "Piet Osk", "Piet Osk"),
        ("When does the ferry leave?", "The ferry does not leave in fog", "The ferry does not leave in fog"),
        ("Is the hull steel or painted wood?", "painted wood", "painted wood"),
    ],
)
def test_only_what_restates_the_question_is_cut(question, reply, answer):
    assert without_restating(reply, question) == answer


def test_a_stray_small_word_does_not_stretch_what_was_copied():
    assert as_written("the winter crew of", "So the winter crew missed two of the drills.") == "the winter crew"


@pytest.mark.parametrize(
    ("question", "answer", "fits"),
    [
        ("Where was she born?", "12 May 1950", False),
        ("Where was she born?", "Carrowmore", True),
        ("Who signed it?", "£400", False),
        ("Who signed it?", "two of the trustees", True),
        ("Who decided how many may come?", "the trustees", True),
        ("How many came?", "the trustees", False),
        ("When was she born?", "12 May 1950", True),
    ],
)
def test_an_answer_is_of_the_sort_that_the_question_word_asks_for(question, answer, fits):
    assert can_answer(question, answer) is fits


def test_an_abbreviation_is_found_spelled_out():
    assert spelled_out("PP&E", "Net property, plant and equipment rose.") == "property, plant and equipment"
    assert spelled_out("WFH", "We fly to Hull.") is None
