import pytest

from workstation.core.documents import Document, Metadata
from workstation.evidence.preference import authority_rank
from workstation.evidence.provenance import build_graph
from workstation.evidence.reconcile import unreliable_sources

LOST = "How many trees did the hailstorm destroy?"
MEMO = (
    "The hailstorm destroyed 260 trees. Growers should prune the damaged branches before the first frost, burn the "
    "cuttings on site, and send photographs to the office so that a claim can be made."
)
SURVEY = (
    "# Field survey\n\n3 August 2024\n\nWe walked every row. The hailstorm destroyed 620 trees, mostly on the ridge."
)
ASSESSOR = (
    "# Assessor's findings\n\n20 August 2024\n\nAerial pictures show that 620 trees were destroyed by the hailstorm."
)


def sides(conflict):
    return {side.statement.removesuffix(" trees"): side.origins for side in conflict.sides}


def preferred(conflict):
    return None if conflict.preferred is None else conflict.sides[conflict.preferred].statement.removesuffix(" trees")


def test_five_copies_do_not_outvote_two_independent_reports(papers):
    copies = {
        "memo.txt": MEMO,
        "memo copy.txt": MEMO,
        "memo.html": f"<html><body><h1>Storm</h1><p>{MEMO}</p></body></html>",
        "memo draft.md": "# Storm\n\n" + MEMO.replace("before the first frost", "soon"),
        "fwd.eml": f"From: a@example.com\nSubject: Fwd: storm\n\nSee below.\n\n-----Original Message-----\n{MEMO}\n",
    }
    found = papers({**copies, "survey.md": SURVEY, "assessor.md": ASSESSOR}).assess(LOST)
    (conflict,) = found.conflicts
    assert (conflict.kind, sides(conflict), preferred(conflict)) == ("disagreement", {"620": 2, "260": 1}, "620")
    assert "2 independent origins" in conflict.reason
    assert (found.claims[0].answer, found.claims[0].agreement) == ("620", 0.5)
    assert {one.document.name for one in unreliable_sources([found])} == set(copies)


@pytest.mark.parametrize(
    "retelling",
    [
        "According to the field survey, the hailstorm destroyed 620 trees.",
        'Bea wrote: "The hailstorm destroyed 620 trees, mostly on the ridge." That is worse than feared.',
    ],
)
def test_a_retelling_is_no_second_origin(papers, retelling):
    (claim,) = papers({"survey.md": SURVEY, "news.md": f"# Village news\n\n{retelling}"}).assess(LOST).claims
    assert (claim.origins, len(claim.evidence)) == (1, 2)


def test_near_identical_texts_that_differ_in_the_fact_conflict(papers):
    found = papers({"a.txt": MEMO, "b.txt": MEMO.replace("260", "410")}).assess(LOST)
    (conflict,) = found.conflicts
    assert (sides(conflict), preferred(conflict)) == ({"260": 1, "410": 1}, None)
    assert [claim.certainty for claim in found.claims] == ["low", "low"]


def test_authority_beats_the_majority(papers):
    shelf = papers({"official/memo.txt": MEMO, "survey.md": SURVEY, "assessor.md": ASSESSOR})
    (conflict,) = shelf.assess(LOST, authority=("official",)).conflicts
    assert preferred(conflict) == "260"
    assert "settings" in conflict.reason


@pytest.mark.parametrize(
    ("location", "rank"),
    [
        ({"path": "/drive/Board/Papers/a.pdf"}, 0),
        ({"url": "https://stats.example.org/a"}, 1),
        ({"url": "https://notexample.org/a"}, 2),
        ({"path": "/drive/Cardboard/a.pdf"}, 2),
        ({"path": "/drive/old/a.eml"}, 3),
    ],
)
def test_authority_ranks_folders_sites_and_patterns(location, rank):
    document = Document("1", "", Metadata("A", "pdf"), **location)
    assert authority_rank(document, ("board", "example.org", "*", "*.eml")) == rank


def test_a_first_hand_account_beats_hearsay(papers):
    chat = "# Club evening\n\nOld Tom said that the hailstorm destroyed 900 trees."
    (conflict,) = papers({"survey.md": SURVEY, "club.md": chat}).assess(LOST).conflicts
    assert (conflict.kind, preferred(conflict)) == ("disagreement", "620")


def test_one_amount_in_two_notations_agrees(papers):
    files = {
        "a.md": "# Sale\n\nThe estate was sold for $1.2bn.",
        "b.md": "# Buyer's notes\n\nWe bought the estate at a price of 1,200 million dollars.",
    }
    found = papers(files).assess("What price was the estate sold for?")
    assert (found.conflicts, [claim.origins for claim in found.claims]) == ((), [2])
    assert (found.claims[0].agreement, found.claims[0].notes) == (1, ()) and found.claims[0].certainty != "low"


@pytest.mark.parametrize(
    ("question", "other"),
    [
        ("How many pickers did Tilverne hire in 2023?", "In 2023 Brackmoor hired 35 pickers."),
        ("How many pickers did Tilverne hire in 2023?", "In 2021 Tilverne hired 35 pickers."),
        ("How many pickers did Tilverne hire?", "In 2021 Tilverne hired 35 pickers."),
        ("How many pickers were hired?", "In 2023 Brackmoor hired 35 pickers."),
    ],
)
def test_another_subject_or_period_is_no_conflict(papers, question, other):
    found = papers({"a.txt": "In 2023 Tilverne hired 80 pickers.", "b.txt": other}).assess(question)
    assert found.conflicts == ()
    assert [claim.answer for claim in found.claims] in ([["80"]] if "Tilverne" in question else [["80"], ["35"]])


HEADS = {
    "2021.md": "# Who does what\n\n5 May 2021\n\nThe head gardener is Ivo Sarn.",
    "2024.md": "# Spring notes\n\n9 April 2024\n\nLena Voight is now the head gardener.",
}


def test_a_change_over_time_prefers_the_newer(papers):
    found = papers(HEADS).assess("Who is the head gardener?")
    (conflict,) = found.conflicts
    assert (conflict.kind, preferred(conflict)) == ("changed_over_time", "Lena Voight")
    assert [(claim.answer, claim.outdated) for claim in found.claims] == [("Lena Voight", False), ("Ivo Sarn", True)]


def test_as_of_prefers_what_held_then(papers):
    found = papers(HEADS).assess("Who was the head gardener as of 2022?")
    assert (found.claims[0].answer, found.claims[0].outdated) == ("Ivo Sarn", False)


def test_an_old_fact_that_can_change_carries_a_warning(papers):
    shelf = papers({"2021.md": HEADS["2021.md"] + " The walled garden was built in 1820. The pond is 3 m deep."})
    assert "5 May 2021" in shelf.assess("Who is the head gardener?").claims[0].notes[0]
    assert shelf.assess("Who is the head gardener?", stale_months=60).claims[0].notes == ()
    assert shelf.assess("When was the walled garden built?").claims[0].notes == ()
    assert shelf.assess("How deep is the pond?").claims[0].notes == ()
    assert "5 May 2021" in shelf.assess("How deep is the pond at present?").claims[0].notes[0]


def test_a_hedge_lowers_certainty(papers):
    (claim,) = papers({"a.txt": "The hailstorm reportedly destroyed 620 trees."}).assess(LOST).claims
    assert claim.certainty != "high"
    assert "reportedly" in claim.notes[0]


def test_repeated_statements_merge_and_opposites_do_not(papers):
    files = {
        "a.txt": "Cider exports rose by 12% last year.",
        "b.txt": "Last year, exports of cider grew 12%.",
        "c.txt": "Cider exports fell by 12% last year.",
    }
    shelf = papers(files)
    found = shelf.assess("Give an overview of cider exports.")
    backers = ([one for one in claim.evidence if one.stance == "supports"] for claim in found.claims)
    assert sorted(sorted(one.passage.document.name for one in own) for own in backers) == [
        ["a.txt", "b.txt"],
        ["c.txt"],
    ]
    assert [sorted(side.origins for side in one.sides) for one in found.conflicts] == [[1, 2]]


APPROVAL = {
    "finance.md": "# Finance rules\n\nApproval is required for any purchase of seed.",
    "guide.md": "# Growers' guide\n\nNo approval is needed for a purchase of seed.",
}


@pytest.mark.parametrize("question", ["Do I need approval to buy seed?", "Give an overview of buying seed."])
def test_a_conflict_in_words_is_shown(papers, question):
    (conflict,) = papers(APPROVAL).assess(question).conflicts
    assert sorted(side.evidence[0].passage.document.name for side in conflict.sides) == sorted(APPROVAL)
    assert conflict.preferred is None


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        ("How much data is in the archive?", "The archive holds 2.4 PB of data.", "We keep 2,400 TB in the archive."),
        (
            "How much was bid for the roof?",
            "Alder Works bid £9,000 for the roof.",
            "Birch Ltd bid £7,500 for the roof.",
        ),
        ("How many visitors came?", "On Monday 300 visitors came.", "On Tuesday 450 visitors came."),
        ("How many visitors came?", "300 visitors came on 3 May 2024.", "450 visitors came on 4 May 2024."),
    ],
)
def test_two_units_two_bids_and_two_days_are_no_conflict(papers, question, one, other):
    found = papers({"a.txt": one, "b.txt": other}).assess(question)
    assert found.claims and found.conflicts == ()


def test_a_proposal_is_not_a_decision(papers):
    rule = "# Rates\n\n1 March 2023\n\nThe picking rate is £14 per bin."
    minutes = "# Minutes\n\n9 April 2025\n\nIvo Sarn proposed raising the picking rate to £19 per bin."
    shelf = papers({"rates.md": rule, "minutes.md": minutes})
    first = shelf.assess("What is the picking rate?").claims[0]
    assert ("£14" in first.answer, first.outdated) == (True, False)
    asked = shelf.assess("What picking rate did Ivo Sarn propose?").claims[0]
    assert "£19" in asked.answer and not any("proposes" in note for note in asked.notes)


def test_a_proposal_alone_is_marked_as_one(papers):
    minutes = "# Minutes\n\n9 April 2025\n\nIt was suggested that the picking rate should be £19 per bin."
    (claim,) = papers({"minutes.md": minutes}).assess("What is the picking rate?").claims
    assert claim.certainty != "high" and "proposes" in claim.notes[0]


def test_the_graph_has_all_four_relations(papers):
    shelf = papers({"survey.md": SURVEY, "memo.txt": f"{MEMO} A field survey will follow."})
    claims = shelf.assess(LOST).claims
    survey, memo = (
        next(one for one in shelf.passages(name) if "hail" in one.text) for name in ("survey.md", "memo.txt")
    )
    graph = build_graph(claims, [(memo.id, survey.id), ("x@0", "y@0")], shelf.text_of).to_json()
    edges = {(edge["source"], edge["relation"], edge["target"]) for edge in graph["edges"]}
    claim = f"claim:{[claim.answer for claim in claims].index('620') + 1}"
    assert {
        (survey.id, "supports", claim),
        (memo.id, "contradicts", claim),
        (survey.id, "extends", memo.id),
        (memo.document.id, "cites", survey.document.id),
    } <= edges
    assert {end for edge in edges for end in edge[::2]} <= {node["id"] for node in graph["nodes"]}
