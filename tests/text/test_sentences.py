from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.document import Metadata
from workstation.core.documents import Document, Passage
from workstation.research.narrowing import choose
from workstation.text.answers import as_written
from workstation.text.sentences import sentences_in, set_out

WORDS = st.lists(st.sampled_from(["Ann:", "-", "–", "1.", "pier", "Fog.", "é", "if:", "\n", "\n\n", "£4.50", "?"]))


def passage(text, start=0, **meta):
    return Passage(Document("d", "", Metadata("Minutes", "md", **meta)), start, start + len(text), text)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(WORDS, st.integers(0, 999), st.integers(1, 30))
def test_sentences_are_exact_spans_in_order_and_a_choice_of_them_fits(words, start, room):
    text = " ".join(words)
    found = sentences_in(passage(text, start))
    spans = [(one.evidence.start - start, one.evidence.end - start) for one in found]
    assert [text[a:b] for a, b in spans] == [one.evidence.quote for one in found]
    assert all(a < b for a, b in spans) and all(b <= c for (_, b), (c, _) in pairwise(spans))
    chosen = choose(found, room)
    assert len(chosen) <= 1 or sum(one.words for one in chosen) <= room


def test_a_remark_in_minutes_has_its_speaker_date_and_agenda_item():
    text = "- Pier repairs\nAnn: It is late. The crane broke.\n- Cafe prices\nTom: They stay."
    found = sentences_in(passage(text, date="2024-03-05", date_source="text"))
    crane = next(one for one in found if "crane" in one.text)
    assert crane.attribution() == "Ann, 5 March 2024, under “Pier repairs”"
    assert set_out([crane], numbered=True) == "Minutes (5 March 2024):\nPier repairs\n[1] Ann: The crane broke."


def test_an_item_of_a_list_has_the_clause_that_introduces_it():
    found = sentences_in(passage("You may not board with:\n- a canoe\n- a goat\nDogs are welcome."))
    assert [one.lead_in and one.lead_in.quote for one in found] == [None, *["You may not board with:"] * 2, None]


@pytest.mark.parametrize(
    ("answer", "written"),
    [
        ("2500", "£2,500"),
        ("cafe manager", "Café Manager"),
        ("12", "12%"),
        ("3,000", None),
        ("the harbour master", None),
    ],
)
def test_an_answer_is_given_in_the_sources_own_words(answer, written):
    assert as_written(answer, "The Café Manager got £2,500, or 12% more.") == written


@pytest.mark.parametrize(
    ("answer", "written"),
    [("usr/lib/tides", "/usr/lib/tides"), ("dry-run", "--dry-run"), ("tiderc", ".tiderc"), ("water", "water")],
)
def test_a_path_or_an_option_keeps_its_first_mark(answer, written):
    assert as_written(answer, "Put .tiderc in /usr/lib/tides, and use --dry-run at high-water.") == written


@pytest.mark.parametrize(("first", "speaker"), [("Tom: Is it late?", "Ann"), ("The ferry was discussed.", "")])
def test_a_turn_that_runs_into_the_next_passage_keeps_its_speaker_only_in_a_transcript(first, speaker):
    before = passage(f"Ann: Good morning.\n{first}\nAnn: It is late.")
    text = "The crane broke.\nTom: What a pity."
    after = replace(before, text=text, start=before.end + 1, end=before.end + 1 + len(text))
    assert [one.speaker for one in sentences_in(after, [before])] == [speaker, "Tom"]
