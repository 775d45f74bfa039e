"""A written sentence may say only what the sentences that it names say."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from workstation.core.scorers import Scorers
from workstation.roles.protocols import Draft, Judge
from workstation.text.answers import figures_stand_in, names_stand_in
from workstation.text.instructions import is_instruction
from workstation.text.language import can_check, language_of
from workstation.text.sentences import Sentence, in_order, set_out
from workstation.text.words import echoed, plain_words, stems_of

# A sentence that fails is replaced by its quotation, which costs little, so the bar is high.
BORNE_OUT = 0.8
# The least share of its words that the source has. Entailment would pass a remark such as "the text does not say".
DRAWN = 0.4
WORDS_A_HEADING = 9
# The Judge's ruling also weighs relevance, and passes a sentence that adds a cause or a judgement.
FIRMLY = 0.975
# With this share of its words in the source, a sentence has no room for either.
NEARLY_ALL = 0.85
# The least share of its words that come from the sentences themselves, and not from their titles and headings.
ITS_OWN = 0.5
# In words: what is cut from the middle of a phrase that is otherwise copied.
A_QUALIFIER = 2

_ARTICLES = frozenset(("a", "an", "the", "that"))
_MODALS = frozenset(("may", "might", "could", "should", "would"))


def grounds_of(draft: Draft, sentences: Sequence[Sentence], judge: Judge, drawn: float = DRAWN) -> list[Sentence]:
    """The sentences that bear the draft out. Empty if they do not."""
    if not plain_words(draft.text) or is_instruction(draft.text):
        return []
    # Small models leave the numbers out or get them wrong, so the nearest in wording are tried too.
    nearest = nearest_to(draft.text, sentences)
    if plain_words(draft.text) == plain_words(nearest[0].text):
        return nearest[:1]
    named = [sentences[n] for n in draft.ids]
    for tried in dict.fromkeys(map(tuple, filter(None, (nearest[:1], named, in_order(named + nearest[:2]))))):
        premise = _premise(tried)
        # Another language has words, capitals and spellings of names of its own.
        is_drawn = language_of(draft.text) != language_of(premise) or _is_drawn_from(draft.text, premise, drawn)
        if is_drawn and figures_stand_in(draft.text, premise) and judge.rule(draft.text, premise).supports >= BORNE_OUT:
            return list(tried)
    return []


def follows_firmly(text: str, grounds: Sequence[Sentence], scorers: Scorers) -> bool:
    """Whether the entailment model has no doubt. What it cannot read is left to the Judge."""
    premise = _premise(grounds)
    is_same_language = language_of(text) == language_of(premise)
    if is_same_language and (
        any(_loses_a_qualifier(text, one.text) for one in grounds) or _rests_on_its_surroundings(text, grounds)
    ):
        return False
    if echoed(text, premise) >= NEARLY_ALL:
        return True
    if not (is_same_language and can_check(text, scorers.languages)):
        return True
    # Both models misread speech, so it may only be tidied.
    return not any(one.speaker for one in grounds) and scorers.entail([(premise, text)])[0].entails >= FIRMLY


def is_a_heading_for(heading: str, sentences: Sequence[Sentence], question: str) -> bool:
    """A heading asserts nothing for the Judge to rule on, so it must be short, and made of the sources' words."""
    premise = set_out(in_order(sentences))
    is_drawn = language_of(question) != language_of(premise) or echoed(heading, premise) >= DRAWN
    is_short = bool(stems_of(heading)) and len(heading.split()) <= WORDS_A_HEADING
    return is_short and is_drawn and figures_stand_in(heading, premise) and not is_instruction(heading)


def nearest_to(text: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    return sorted(sentences, key=lambda one: -len(stems_of(one.text) & stems_of(text)))


def _premise(sentences: Sequence[Sentence]) -> str:
    return " ".join(set_out(in_order(sentences)).split())


def _rests_on_its_surroundings(text: str, grounds: Sequence[Sentence]) -> bool:
    """It only restates the title, or it takes the date of the document for that of what the document tells."""
    own, undated = " ".join(one.with_lead_in for one in grounds), " ".join(one.in_context for one in grounds)
    return echoed(text, own) < ITS_OWN or not figures_stand_in(text, undated)


def _loses_a_qualifier(text: str, source: str) -> bool:
    """Entailment passes a sentence without its "might", "about" or "in part", so code looks at what was left out."""
    ours, theirs = ([word for word in plain_words(one) if word not in _ARTICLES] for one in (text, source))
    edits = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    skipped = (theirs[a:b] for edit, a, b, _, _ in edits[1:-1] if edit == "delete" and b - a <= A_QUALIFIER)
    # A name or a figure that is left out makes it say less, and not more.
    is_skipped = any(word.isalpha() and word in source and word not in ours for words in skipped for word in words)
    return is_skipped or bool(_MODALS.intersection(theirs) and _MODALS.isdisjoint(ours))


def _is_drawn_from(text: str, premise: str, share: float) -> bool:
    return names_stand_in(text, premise) and echoed(text, premise) >= share
