import numpy as np
import pytest

from workstation.roles.built_in.kinds import Kinds, kinds_of
from workstation.roles.built_in.stages import stage_of
from workstation.text.questions import parse_question


def test_an_example_that_is_held_out_is_mostly_told_right(encoders):
    kinds = Kinds(encoders)
    held_out = kinds.labels - kinds.inverse @ kinds.labels / np.diag(kinds.inverse)[:, None]
    right = held_out.argmax(axis=1) == kinds.labels.argmax(axis=1)
    is_closed = kinds.labels[:, kinds.names.index("yes_no")] == 1
    assert right.mean() > 0.68 and right[is_closed].mean() > 0.8


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Brief me on the north pier.", "survey"),
        ("Give me a quick rundown of our ferries", "survey"),
        ("How have fares changed over the years?", "survey"),
        ("Summarize the problem of the priority for the foot passengers who were left on the quay", "survey"),
        ("Tell me who built the Petrel.", "fact"),
        ("my grandma just passed away, how long can I be off and still get paid?", "fact"),
        ("if I lose my pass by accident how long have I got to report it before I am fined", "fact"),
        ("By what year was the harbour dredged?", "fact"),
        ("crew discount on fares", "fact"),
        ("can I spend it next year?", "yes_no"),
        ("ok to bring my dog on board?", "yes_no"),
        ("did the Petrel's refit have to go to the board for sign-off?", "yes_no"),
        ("how far ahead should I ask my manager about working abroad for a while", "fact"),
        ("why was the ferry late", "account"),
        ("Which yards built our boats?", "list"),
        ("Could you give me the date of the audit?", "fact"),
        ("Could you explain the purpose of the reserve fund?", "account"),
        ("Can you see my location?", "yes_no"),
        ("Has anyone studied the effect of noise on seals?", "list"),
        ("Has anyone signed the lease?", "yes_no"),
    ],
)
def test_kinds(encoders, text, kind):
    assert kinds_of(parse_question(text), encoders)[0] == kind


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("Ivo Sarn suggested selling the old press.", "proposal"),
        ("The growers agreed to sell the old press.", "decision"),
        ("The sale of the press was cancelled.", "reversal"),
        ("Lena Voight to advertise the press by May.", "action"),
        ("Whether to sell the press was deferred.", "open"),
        ("The press dates from 1920.", "fact"),
    ],
)
def test_stages(encoders, text, stage):
    assert stage_of(text, encoders) == stage
