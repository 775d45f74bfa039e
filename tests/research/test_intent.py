import pytest

from workstation.research.intent import REQUEST, operation_for
from workstation.research.question import parse_question


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Brief me on the north pier.", "the north pier."),
        ("Give me a quick rundown of our ferries", "our ferries"),
        ("Could you walk us through the refit?", "the refit?"),
        ("Bring me up to speed on fares", "fares"),
        ("What's the latest on the radar?", "the radar?"),
        ("Where do we stand on insurance?", "insurance?"),
    ],
)
def test_a_request_for_an_account_is_a_survey_of_what_follows(text, subject):
    assert operation_for(parse_question(text), 10) == "survey"
    assert REQUEST.sub("", text) == subject


@pytest.mark.parametrize(
    ("text", "operation"),
    [
        ("Tell me who built the Petrel.", "look_up"),
        ("Give me the date of the grounding.", "look_up"),
        ("What were the crews not doing in the autumn?", "look_up"),
        ("Who is the harbour master?", "look_up"),
        ("Who on the crew is a first aider?", "collect"),
        ("Which yards built our boats?", "collect"),
        ("How have fares changed over the years?", "survey"),
    ],
)
def test_other_questions(text, operation):
    assert operation_for(parse_question(text), 10) == operation
