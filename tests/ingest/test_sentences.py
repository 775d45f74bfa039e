import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "The pump failed.| It was replaced.",
        "Dr. A. B. Quill signed it.| Prof. Lind did not.",
        "Output rose 3.5% to 1,204.7 tonnes.| Costs fell.",
        "Tidewell Inc. bought the yard.| It sold it to Marl Ltd.| The price was secret.",
        "The U.S. Navy leased the pier.| It went back to the U.K.| They were glad.",
        "See Fig. 3 and No. 14 on p. 7.| Both are old.",
        "Use a sealant, e.g. Marlex, on the joints.",
        "We chose plan B.| It was cheaper.",
        "1. Close the valve.\n|2. Drain the tank.| Wait.",
        "She said, “Stop.”| Then she left.",
        "Is it safe?| Nobody knows!| 40 people asked.",
        "He was born c. 1850 in St. Ives.",
        "“Why not?” she asked.",
        "It closed in 2019.[4]| It reopened later.",
        "Die Frist endet am 3. Oktober 2024.| Danach gilt z.B. Tarif zwei.",
        "港口关闭了。|船只改道！|为什么？",
        "a heading\n|and a line",
        "Version 2.1.3 is at example.org/a.b today.| iPads work too.",
        "It was the last. ''",
    ],
)
def test_boundaries(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in split_sentences(text)] == [part.strip() for part in marked.split("|")]


@settings(derandomize=True, max_examples=300)
@given(st.text('aB1 .?\n"。(-', max_size=60))
def test_sentences_are_ordered_and_lose_no_letter(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all("\n" not in text[start:end] and text[start:end] == text[start:end].strip() for start, end in spans)
    kept = "".join(text[start:end] for start, end in spans)
    assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]
