"""The chance that an answer is right."""

from dataclasses import replace

from workstation.evidence.certainty import label_of
from workstation.roles.built_in.judge import yes_or_no
from workstation.roles.rightness import rightness


def test_a_firm_yes_earns_more_than_low_certainty_only_from_a_language_model():
    pick = yes_or_no((0,), 0.99, 0.99)
    assert label_of(rightness(pick, "yes_no")) == "low"
    assert label_of(rightness(replace(pick, by_model=True), "yes_no")) != "low"
