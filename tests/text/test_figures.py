import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.text.answers import same_answer
from workstation.text.names import names_in, same_name
from workstation.text.quantities import find_quantities, stated_scale, stated_unit
from workstation.text.times import find_times
from workstation.text.words import content_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It cost $1.2bn in 2024.", [("$1.2bn", 1.2e9, "$")]),
        ("£3.75 million a year", [("£3.75 million", 3.75e6, "£")]),
        ("EUR 1.200,50 was due", [("EUR 1.200,50", 1200.5, "€")]),
        ("Capital spending: (2,318)", [("(2,318)", -2318, "")]),
        ("Loss: $(41.5)", [("$(41.5)", -41.5, "$")]),
        ("thirty (30) days", [("thirty", 30, ""), ("(30) days", 30, "day")]),
        ("it rose (12%) again", [("12%", 12, "%")]),
        ("two hundred and forty-five beds", [("two hundred and forty-five", 245, "")]),
        ("a 24-month term at 31p a mile", [("24-month", 24, "month"), ("31p", 31, "p")]),
        ("9.5 per cent of 2000 tonnes", [("9.5 per cent", 9.5, "%"), ("2000 tonnes", 2000, "tonne")]),
        ("a 5m wall and 5m customers", [("5m", 5, "m"), ("5m", 5e6, "")]),
        ("down to -18 °C", [("-18 °C", -18, "°C")]),
        ("On 14 March 2024 at 09:30, and on 3 May, no one used MD-4 for the 2nd time in FY2023.", []),
        ("Travel fund questions #249", []),
    ],
)
def test_amounts(text, expected):
    assert [(text[q.start : q.end], q.value, q.unit) for q in find_quantities(text)] == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, 10**12), st.sampled_from("£$€"))
def test_any_written_sum_is_read_back(number, currency):
    (found,) = find_quantities(f"They paid {currency}{number:,}.")
    assert (found.value, found.unit) == (number, currency)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(alphabet="0123456789.,()-$£ mkMayQ/A", max_size=24))
def test_no_text_breaks_the_parsers(text):
    assert all(0 <= q.start < q.end <= len(text) for q in find_quantities(text))
    assert all(name in " ".join(text.split()) for name in names_in(text))


def test_captions_give_scale_and_unit():
    assert stated_scale("Balance sheet (in millions, except per share)") == 1e6
    assert stated_scale("Sales (£'000)") == 1e3
    assert stated_scale("Staff by site") == 1
    assert stated_unit("Power used (MWh, calendar years)") == "MWh"
    assert stated_unit("Amounts in euros") == "€"


def test_partial_dates():
    found = find_times("From 3 May to 14 March 2024, in Q2 2025, since 1999")
    assert [(t.year, t.month, t.day, t.quarter) for t in found] == [
        (None, 5, 3, None),
        (2024, 3, 14, None),
        (2025, None, None, 2),
        (1999, None, None, None),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anna de la Tour wrote The House by the Lake in March.", ["Anna de la Tour", "The House by the Lake"]),
        ("Yesterday Tom Reed met J. Smith in Leeds about MD-4.", ["Tom Reed", "J. Smith", "Leeds", "MD-4"]),
        ("Zentrova won the bid. Prices fell. The Board agreed on Monday.", ["Zentrova", "Board"]),
        ("In 2024 the Bank of England adopted ISO 9001.", ["Bank of England", "ISO 9001"]),
        ('Who directed "Night and Day"? Ask Maria\'s brother.', ["Night and Day", "Maria"]),
    ],
)
def test_names(text, expected):
    assert names_in(text) == expected


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("$1.2bn", "1,200 million"),
        ("J. Smith", "John Smith"),
        ("Dr Okafor", "Ada Okafor"),
        ("two years", "24 months"),
        ("80 cubic metres", "80,000 litres"),
        ("£2.31 million", "£2,308,500"),
        ("about 300", "312"),
        ("March 2024", "14 March 2024"),
        ("31p", "£0.31"),
        ("a worn bearing", "worn bearings in the pump"),
        ("WHO", "World Health Organization"),
    ],
)
def test_answers_that_agree(a, b):
    assert same_answer(a, b) and same_answer(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("300", "312"),
        ("2 million", "2.4 million"),
        ("$5 million", "€5 million"),
        ("John Smith", "Jane Smith"),
        ("1 December 2017", "21 December 2017"),
        ("1.5", "15"),
        ("MD-4", "MD-5"),
        ("approved", "not approved"),
        ("30 days", "30 weeks"),
    ],
)
def test_answers_that_differ(a, b):
    assert not same_answer(a, b) and not same_answer(b, a)


def test_names_with_different_numbers_differ():
    assert same_name("Acme Ltd", "ACME")
    assert not same_name("Apollo 11", "Apollo")


def test_content_words_join_forms_of_a_word():
    assert content_words("Who wrote the café's reports?") == content_words("writes cafe report")
