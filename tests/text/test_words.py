import sys

from workstation.text.words import fold, plain_words


def test_a_formulas_letters_are_folded_like_any_others():
    assert plain_words("The 𝑄 of a Café's Straße") == ["the", "q", "of", "a", "cafe", "s", "strasse"]


def test_folding_twice_changes_nothing():
    letters = (chr(code) for code in range(min(sys.maxunicode, 0x20000)) if chr(code).isalpha())
    assert [one for one in letters if fold(fold(one)) != fold(one)] == []
