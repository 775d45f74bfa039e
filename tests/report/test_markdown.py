import random

import pytest
from markdown_it import MarkdownIt

from workstation.report.markdown import escape, section_markdown
from workstation.runs.result import Line, Section

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    "*",
    "_",
    "`",
    "[1]",
    "![x](http://e.test/p.png)",
    "<b>",
    "&amp;",
    "\\",
    "|",
    "#",
    "- ",
    "1. ",
    "~~",
    "> ",
    "a",
    " ",
    "$x$",
    "---",
]


def test_any_text_comes_back_as_the_same_text():
    rng = random.Random(3)
    for _ in range(3000):
        text = " ".join("".join(rng.choices(PIECES, k=rng.randint(1, 6))).split())
        if text:
            opening, inline, _ = PARSER.parse(escape(text))
            assert opening.type == "paragraph_open", text
            assert {child.type for child in inline.children} == {"text"}, text
            assert "".join(child.content for child in inline.children) == text


@pytest.mark.parametrize("text", ["It cost $12 (snake_case, 5% more).", "R&D at ann@example.org"])
def test_ordinary_text_is_left_readable(text):
    assert escape(text) == text


def test_a_bar_or_a_line_break_cannot_split_a_table_cell():
    section = Section("List", (Line("a | b\nc\x1b[31m", label="x|y"),), "table", ("Item", "Evidence"))
    cells = [
        token.children[0].content
        for token in PARSER.parse(section_markdown(section, lambda _: "[1]"))
        if token.type == "inline"
    ]
    assert cells[-3:] == ["x|y", "a | b c", "[1]"]
