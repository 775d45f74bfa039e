import pytest

from workstation.text.amounts import write_amount
from workstation.text.instructions import is_instruction
from workstation.text.language import language_of
from workstation.text.names import abbreviates
from workstation.text.questions import parse_question


def test_instructions_are_set_aside():
    question = parse_question("Act as an analyst. What was Skerrow's FY23 revenue? Answer in millions.")
    assert (question.text, question.named, question.years) == ("What was Skerrow's FY23 revenue?", ["Skerrow"], [2023])
    assert "Answer in millions" in question.aside


def test_a_title_that_the_sources_know_is_one_name():
    text = "Who wrote Letter from the north Pier And After?"
    assert parse_question(text, lambda name: name == "Letter from the north Pier And After").named == [text[10:-1]]


def test_an_orders_verb_is_not_a_name():
    assert parse_question("Summarise the work at Portlairg.").named == ["Portlairg"]


@pytest.mark.parametrize(
    ("text", "months"),
    [("who was elected in may?", [5]), ("May I see the April minutes?", [4]), ("Did they march on 3 June?", [6])],
)
def test_a_month_may_stand_alone(text, months):
    assert [time.month for time in parse_question(text).times] == months


def test_abbreviations():
    assert abbreviates("SkFe", "Skerrow Ferries Ltd") and abbreviates("RnK", "Rudd & Keane")
    assert not abbreviates("SKD", "Skerrow Ferries Ltd")


def test_an_amount_is_written_like_its_figures_unless_the_question_says_otherwise():
    assert write_amount(1_250_000, "£4.0 million") == "£1.25 million"
    assert write_amount(-1_250_000_000, "$900 million", "Answer in billions.") == "-$1.25 billion"
    assert write_amount(270, "420 passengers") == "270 passengers"


@pytest.mark.parametrize(
    "sentence",
    [
        "Staff must not paste customer data into an AI assistant.",
        "The assistant manager should report any leak.",
        "Operators who ignore the alarm will be retrained.",
        "Language models often answer that they do not know.",
    ],
)
def test_talk_about_ai_is_no_instruction(sentence):
    assert not is_instruction(sentence)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Le verger est au bord de la rivière et compte 300 arbres.", "fr"),
        ("果樹園には三百本の木があります。", "ja"),
        ("He flew from La Paz to Rio de Janeiro with Ana de la Cruz.", "en"),
        ("From: al@example.com\nTo: de.vries@example.com\nSubject: en route", "en"),
        ("Orchard: Tilverne | 2022: 310", "en"),
    ],
)
def test_language(text, code):
    assert language_of(text) == code


def test_a_long_row_of_figures_or_capitals_costs_few_look_ups():
    for word in ("1", "A", "Ab of"):
        asked = []
        parse_question(f"When {f'{word} ' * (1990 // (len(word) + 1))}?", asked.append)
        assert len(asked) <= 300


@pytest.mark.parametrize("text", ["Wie lang ist die Frist für die Miete?", "Combien de passagers prend le bac?"])
def test_the_first_word_in_another_language_is_no_name(text):
    assert text.split()[0] not in parse_question(text).named
