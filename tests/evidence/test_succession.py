import pytest

from workstation.api.checking import Checker
from workstation.core.settings.evidence import EvidenceSettings

BODY = (
    "Ladders must be inspected before the season and after any fall. Nobody picks alone, and every crew carries a "
    "whistle and a first aid kit. Pickers are paid {rate} per bin. Bruised fruit goes in the red crates for juicing."
)


def rules(head, rate, title="Picking rules"):
    return f"# {title}\n\n{head}\n\n{BODY.format(rate=rate)}"


VERSIONS = {
    "c.md": rules("Version 1, effective 1 March 2019", "£14"),
    "a.md": rules("Version 2, effective 1 March 2021", "£17"),
    "b.md": rules("Version 3, effective 1 March 2024", "£21"),
}


def test_versions_form_a_chain(papers):
    assert papers(VERSIONS).replaced() == {"c.md": "a.md", "a.md": "b.md"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much are pickers paid per bin?", "£21"),
        ("How much were pickers paid per bin in June 2022?", "£17"),
        ("As of 2020, how much were pickers paid per bin?", "£14"),
    ],
)
def test_the_version_in_force_answers(papers, question, expected):
    found = papers(VERSIONS).assess(question)
    assert (found.claims[0].answer, found.claims[0].outdated) == (expected, False)
    assert found.conflicts[0].kind == "changed_over_time"


def test_a_version_that_has_yet_to_take_effect_does_not_answer(papers):
    files = {"b.md": VERSIONS["b.md"], "d.md": rules("Version 4, effective 1 March 2026", "£25")}
    first = papers(files).assess("How much are pickers paid per bin?").claims[0]
    assert (first.answer, first.outdated) == ("£21", False)


def test_an_answer_that_only_the_old_version_has_is_marked(papers):
    files = VERSIONS | {"c.md": VERSIONS["c.md"] + " The tea break lasts twenty minutes."}
    (claim,) = papers(files).assess("How long is the tea break?").claims
    assert (claim.outdated, claim.certainty, claim.notes) == (True, "low", ("c.md is superseded by b.md.",))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rules("Agreed 2 May 2020", "£14"), rules("Agreed 7 May 2023", "£19")),
        (rules("", "£14", "Picking rules (draft)"), rules("", "£15")),
        (rules("", "£14"), "# Harvest handbook\n\nThis handbook supersedes the Picking rules. Pay is by the hour."),
        (
            rules("This document has been replaced by the Harvest handbook.", "£14"),
            "# Harvest handbook\n\nPay is hourly.",
        ),
        (rules("", "£14", "OP-07 Picking"), "# OP-12 Harvest\n\nReplaces: OP-7\n\nPay is by the hour."),
        (rules("", "£14"), "# First amendment\n\nThis amendment amends the Picking rules. Pay is by the hour."),
    ],
)
def test_what_makes_a_successor(papers, old, new):
    assert papers({"old.md": old, "new.md": new}).replaced() == {"old.md": "new.md"}


def test_a_numbered_series_is_followed_in_both_directions(papers):
    def note(number, fields):
        return f"GN: {number}\nTitle: Grafting note {'abc'[number - 7]}\nStatus: Final\n{fields}\n\nCut at an angle.\n"

    files = {
        "gn-007.txt": note(7, "Superseded-By: 8"),
        "gn-008.txt": note(8, "Type: Advice"),
        "gn-009.txt": note(9, "Replaces: 8"),
    }
    assert papers(files).replaced() == {"gn-007.txt": "gn-008.txt", "gn-008.txt": "gn-009.txt"}


def test_a_successor_outside_the_library_is_named(papers):
    assert papers({"old.md": rules("Superseded by Safety Code 2030", "£14")}).replaced() == {
        "old.md": "Safety Code 2030"
    }


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (rules("1 May 2023", "£14", "Crew meeting"), rules("1 June 2023", "£15", "Crew meeting")),
        (
            rules("With Glassard Ltd, 1 May 2020", "£14", "Contract"),
            rules("With Coldharth Ltd, 1 May 2023", "£19", "Contract"),
        ),
        (VERSIONS["a.md"], rules("Version 3, 1 March 2024", "£21", "Picking rules (draft)")),
        (VERSIONS["a.md"], VERSIONS["a.md"] + "\n"),
        (rules("", "£14"), "# Shed news\n\nThe conveyor replaces the carts that the Picking rules mention."),
        (
            rules("The ladder broke. It was replaced by a Stepwell platform.", "£14"),
            "# Stepwell platform\n\nIt is tall.",
        ),
        (rules("Superseded by: none", "£14"), "# Other\n\nNothing to see."),
    ],
)
def test_what_makes_no_successor(papers, one, other):
    assert papers({"one.md": one, "other.md": other}).replaced() == {}


def test_a_circle_of_successors_ends(papers):
    files = {
        "a.md": "# Spray guide\n\nThis guide is superseded by the Pest manual.",
        "b.md": "# Pest manual\n\nThis manual is superseded by the Spray guide.",
    }
    assert len(papers(files).replaced()) == 1


def test_the_newest_of_many_versions_comes_from_the_catalogue(papers):
    text = "# Meal policy\n\nVersion {n}, effective 1 March {year}\n\nThe meal allowance is £{amount} a day."
    shelf = papers({f"policy-v{n}.md": text.format(n=n, year=1999 + n, amount=100 + n) for n in range(1, 26)})
    for question, amount in (
        ("What is the meal allowance?", "£125"),
        ("What is the current meal allowance?", "£125"),
        ("What was the meal allowance as of June 2006?", "£107"),
    ):
        assert amount in shelf.assess(question).claims[0].answer
    checker = Checker(shelf.view, shelf.scorers, EvidenceSettings())
    verdicts = [checker.check(f"The meal allowance is £{amount} a day.").verdict for amount in (125, 121)]
    assert verdicts == ["supported", "contradicted"]
