import pytest

from workstation.text.clauses import clauses_of
from workstation.text.figures import mendings, unmet


@pytest.mark.parametrize(
    ("sentence", "statements"),
    [
        ("The mill opened in 1820 and employs 48 people.", ["The mill opened in 1820.", "The mill employs 48 people."]),
        ("The mill closed in May, but it was sold in June.", ["The mill closed in May.", "The mill was sold in June."]),
        (
            "The trust bought Tarn Mill, which was built in 1820.",
            ["The trust bought Tarn Mill.", "Tarn Mill was built in 1820."],
        ),
    ],
)
def test_each_assertion_stands_alone(sentence, statements):
    assert [clause.statement for clause in clauses_of(sentence)] == statements


@pytest.mark.parametrize(
    "sentence",
    [
        "The mill sells flour and bread.",
        "If the mill is sold and the staff are dismissed, the lease ends.",
        "The report says that the mill closed and the staff were dismissed.",
    ],
)
def test_what_is_not_asserted_by_itself_is_not_cut_off(sentence):
    assert [clause.statement for clause in clauses_of(sentence)] == [sentence]


@pytest.mark.parametrize(
    ("statement", "source", "is_met"),
    [
        ("It cost £412,000.", "It cost £412,380.", True),
        ("It cost £413,000.", "It cost £412,380.", False),
        ("More than 400 people came.", "412 people came.", True),
        ("More than 400 people came.", "390 people came.", False),
        ("Two thirds agreed.", "67% agreed.", True),
        ("It opened in March 2011.", "It opened on 9 March 2011.", True),
        ("It opened on 8 March 2011.", "It opened on 9 March 2011.", False),
    ],
)
def test_rounding_is_no_error(statement, source, is_met):
    assert (not unmet(statement, source)) is is_met


def test_a_wrong_figure_is_mended_with_one_of_its_kind():
    found = mendings("The roof cost £9,000.", "In 2021, 14 roofers were paid £7,500.")
    assert [(one.was, one.now) for one in found] == [("£9,000", "£7,500")]
