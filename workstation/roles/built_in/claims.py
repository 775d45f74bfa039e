"""Sets a statement against several sentences: code compares the figures, and the entailment model the rest.

The large entailment model and flan-t5-large were no better on contracts, at three times the time.
"""

import math
from collections.abc import Sequence
from itertools import islice

from ingest.rows import split_row
from workstation.core.scorers import Scorers
from workstation.roles.built_in.reader import UNLIKELY
from workstation.roles.coverage import matches
from workstation.roles.sureness import Signs, clamp, log_odds
from workstation.text.figures import Mended, in_notation_of, mendings, unmet
from workstation.text.language import language_of
from workstation.text.sentences import Sentence, in_order, set_out
from workstation.text.times import years_in
from workstation.text.words import STOP_WORDS, plain_words, stems_of

PROMPT = (
    '{premise}\n\nBased on the paragraph above can we conclude that "{statement}"?\n\n'
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)
BY_GENERATOR = frozenset({"yes", "no"})
# So many of the best sentences are also read alone. Among others, the one that settles it can be overlooked.
ALONE = 2
# The chance from which a sentence needs no other, and from which a mended statement is what the source says.
PLAINLY = 0.9
MOST_MENDINGS = 4
# In words: the length of a premise at which its length counts for nothing.
USUAL_LENGTH = 55


def signs_of(statement: str, sentences: Sequence[Sentence], scorers: Scorers) -> Signs:
    """The longer a premise, the more readily the model finds anything in it, and the more the words themselves tell."""
    premise = premise_of(statement, sentences)
    together, *alone = scorers.entail([_pair(statement, some) for some in (sentences, *_singly(sentences))])
    words = [word for word in plain_words(statement) if word not in STOP_WORDS]
    covered = float(matches(words, [premise], scorers).mean()) if words else 0.0
    length, entails = math.log(len(premise.split()) / USUAL_LENGTH), log_odds(together.entails) / 5
    return _by_generator(statement, premise, scorers) | {
        "entails": entails,
        "contradicts": log_odds(together.contradicts) / 5,
        "one_entails": max(max(log_odds(one.entails) for one in alone) - log_odds(PLAINLY), 0) / 2,
        "one_contradicts": max(log_odds(one.contradicts) for one in alone) / 5,
        "relevance": clamp(max(scorers.rerank(statement, [one.in_context for one in sentences])) / 10, -1, 1),
        "covered": covered,
        "lacks_a_figure": float(bool(unmet(statement, premise))),
        "length": length,
        "length_entails": length * entails,
        "length_covered": length * covered,
    }


def _by_generator(statement: str, premise: str, scorers: Scorers) -> Signs:
    if not scorers.can_generate or {language_of(statement), language_of(premise)} != {"en"}:
        return {}
    replies = scorers.generate(PROMPT.format(premise=premise, statement=statement), ways=3, max_tokens=1)
    chances = {one.text.lower(): math.exp(one.log_probability) for one in reversed(replies)}
    return {word: log_odds(chances.get(word, math.exp(UNLIKELY))) / 5 for word in BY_GENERATOR}


def backing(statement: str, sentences: Sequence[Sentence], scorers: Scorers) -> tuple[int, ...]:
    """The one sentence that bears the statement out, or else those that each have a further word of it."""
    alone = [one.entails for one in scorers.entail([_pair(statement, some) for some in _singly(sentences)])]
    first = alone.index(max(alone))
    if alone[first] >= PLAINLY and not unmet(statement, premise_of(statement, [sentences[first]])):
        return (first,)
    ids, wanted = [first], stems_of(statement) - stems_of(sentences[first].in_context)
    for n, sentence in enumerate(sentences):
        if wanted & stems_of(sentence.with_lead_in):
            ids.append(n)
            wanted -= stems_of(sentence.with_lead_in)
    return tuple(ids)


def opposing(statement: str, sentences: Sequence[Sentence], scorers: Scorers) -> tuple[int, ...]:
    """The sentence that speaks against it. If only all together do, the best ones."""
    alone = [one.contradicts for one in scorers.entail([_pair(statement, some) for some in _singly(sentences)])]
    return (alone.index(max(alone)),) if max(alone) >= 0.5 else tuple(range(len(alone)))


def wrong_figure(statement: str, sentences: Sequence[Sentence], scorers: Scorers) -> tuple[int, Mended] | None:
    """The sentence that would bear the statement out but for one figure or date, and its own."""
    for n, some in enumerate(_singly(sentences)):
        premise = premise_of(statement, some)
        # The date of the document is part of the premise, and no figure of the sentence's.
        own = (one for one in mendings(statement, premise) if one.now in some[0].with_lead_in)
        tried = [one for one in islice(own, MOST_MENDINGS) if not unmet(one.statement, premise)]
        chances = [one.entails for one in scorers.entail([_pair(one.statement, some) for one in tried])]
        if max(chances, default=0) >= PLAINLY:
            return n, tried[chances.index(max(chances))]
    return None


def premise_of(statement: str, sentences: Sequence[Sentence]) -> str:
    """A row's columns for other years would read as contradictions, and are left out."""
    text, years = set_out(in_order(sentences), each_item=True), years_in(statement)
    for row in (one for one in sentences if one.passage.role == "table" and years):
        cells = (cell for cell in split_row(row.evidence.quote) if not years_in(cell[0]) or years & years_in(cell[0]))
        text = text.replace(row.text, "; ".join(": ".join(filter(None, cell)) for cell in cells))
    return " ".join(text.split())


def _singly(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    return [[one] for one in sentences[:ALONE]]


def _pair(statement: str, sentences: Sequence[Sentence]) -> tuple[str, str]:
    premise = premise_of(statement, sentences)
    return premise, in_notation_of(premise, statement)
