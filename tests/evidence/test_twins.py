import pytest

from workstation.evidence.twins import altered

SIGNED = "The orchard lease was signed by Lena Voight in the spring."


@pytest.mark.parametrize(
    ("copy", "other"),
    [
        ("The orchard lease was signed by Ivo Sarn in the spring.", "Ivo Sarn"),
        ("As we wrote, the orchard lease was signed by Ivo Sarn in the spring.", "Ivo Sarn"),
        ("The orchard lease was signed by Lena Voight in the spring.", None),
        ("The mill lease was signed by Ivo Sarn in the spring.", None),
        ("The orchard lease was not signed by Ivo Sarn in the spring.", None),
        ("Signed by Ivo Sarn.", None),
    ],
)
def test_a_copy_gives_another_answer_only_if_nothing_else_has_changed(copy, other):
    assert altered("Lena Voight", SIGNED, copy) == other


def test_an_altered_copy_is_shown_as_a_disagreement(papers):
    files = {"a.md": SIGNED, "b.md": SIGNED.replace("Lena Voight", "Ivo Sarn")}
    (conflict,) = papers(files).assess("Who signed the orchard lease?").conflicts
    assert {side.statement for side in conflict.sides} == {"Lena Voight", "Ivo Sarn"}
