import pytest

from ingest.document import Metadata
from workstation.core.claims import Claim, Evidence
from workstation.core.documents import Document, Passage
from workstation.evidence.joining import join
from workstation.evidence.outcome import Outcome, Part
from workstation.roles.protocols import Step
from workstation.text.questions import parse_question

QUOTE = Evidence(Passage(Document("d", "", Metadata("Log", "md")), 0, 1, "x"), 0, 1)


def joined(how, answers, formula="", form="fact", scorers=None):
    parts = [
        Part("t", "?", label, Outcome(one, 0.9, (Claim("", (QUOTE,)),)))
        for label, one in zip("AB", answers, strict=True)
    ]
    found = join(Step("", form, join=how, formula=formula), parse_question("A or B?"), parts, scorers)
    return found and found.answer


@pytest.mark.parametrize(
    ("how", "answers", "formula", "expected"),
    [
        ("earliest", ["3 May 1971", "1950"], "", "B"),
        ("most", ["2 km", "900 metres"], "", "A"),
        ("most", ["£2", "€9"], "", None),
        ("earliest", ["1950", "Leeds"], "", None),
        ("formula", ["£4.0 million", "£5.0 million"], "percent((s2 - s1) / s1)", "25.0%"),
        ("formula", ["$900", "-$200"], "s1 - s2", "$700"),
        ("formula", ["£4", "€5"], "s1 + s2", None),
        ("formula", ["4", "0"], "s1 / s2", None),
        ("formula", ["4", "5"], "s1 +", None),
        ("formula", ["4", "5"], "s2 < s1", "No"),
        ("interval", ["2 June 2024", "14 July 2024"], "day", "42 days"),
        ("interval", ["June 2024", "14 July 2024"], "day", None),
    ],
)
def test_code_joins_only_what_can_be_joined(how, answers, formula, expected):
    assert joined(how, answers, formula) == expected


def test_a_closed_comparison_is_answered_yes_or_no(encoders):
    assert joined("earliest", ["1971", "1950"], form="yes_no") == "No"
    assert joined("same", ["Leeds", "Leeds, England"], scorers=encoders) == "Yes"
    assert joined("same", ["1971", "1972"], scorers=encoders) == "No"
