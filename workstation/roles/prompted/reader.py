"""The prompted Reader. The model says whether the sentences answer, and how; code finds where they do.

A reply is traced to its sentences by its words. A 2B model's citations are right less often than the ranking's first
sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.core.scorers import Scorers
from workstation.roles.built_in.reader import WORDS, BuiltInReader, find_answer
from workstation.roles.prompted import prompts
from workstation.roles.prompted.calls import Caller
from workstation.roles.prompted.tracing import drawn_from, without_restating
from workstation.roles.protocols import Form, Pick
from workstation.roles.rightness import rightness
from workstation.roles.sureness import Signs, closeness, literal, second_opinion, sureness
from workstation.text.answers import figures_stand_in, is_negated, same_answer
from workstation.text.language import can_check, language_of
from workstation.text.sentences import Sentence, set_out
from workstation.text.words import stems_of

# A reading should take about this long, whatever the machine: a faster one reads more.
SECONDS = 12.0
MOST_WORDS = 1200
ANSWER_TOKENS = {"fact": 36, "list": 64, "account": 36}
# Less sure than this, the model is not asked for the answer, which it would make up.
WORTH_ASKING = 0.3

_BETWEEN_ITEMS = re.compile(r"(?:^|[,;] )\d\. |[,;] (?![^()]*\))")


@dataclass(frozen=True)
class PromptedReader:
    caller: Caller
    built_in: BuiltInReader
    scorers: Scorers

    def capacity(self) -> int:
        return max(WORDS, min(self.caller.words_in(SECONDS), MOST_WORDS))

    def read(self, question: str, sentences: Sequence[Sentence], form: Form = "fact") -> Pick:
        own = self.built_in.read(question, sentences, form)
        if not (signs := self.measure(question, sentences, own)):
            return own
        chance = sureness("model", signs)
        pick = self.answer(question, sentences, form, own) if chance >= WORTH_ASKING else own
        # Where the model's reply is of no use, its opinion vouches for nothing.
        if pick is own or not pick.ids:
            return replace(pick, sureness=min(chance, pick.sureness))
        is_same = same_answer(pick.answer, own.answer) if pick.answer and own.answer else pick.ids[:1] == own.ids[:1]
        signs = {"agrees": float(is_same), "built_in": second_opinion(rightness(own, form) if own.ids else 0.1)}
        return replace(pick, sureness=chance, by_model=True, signs=signs)

    def measure(self, question: str, sentences: Sequence[Sentence], own: Pick) -> Signs:
        """`own` is the built-in Reader's pick, which is the second witness. Empty if the model gave no reply."""
        said = self.caller.say("judge", prompts.about(sentences, question, prompts.ENOUGH, 1))
        # The built-in models say little about a language that they do not know.
        chance = own.sureness if own.ids and can_check(question, self.scorers.languages) else 0.5
        near = closeness(question, sentences[0], self.scorers)
        signs = {"built_in": second_opinion(chance), "literal": literal(near)}
        return signs | {"enough": prompts.lead_of(said)} if said else {}

    def answer(self, question: str, sentences: Sequence[Sentence], form: Form, own: Pick) -> Pick:
        task = prompts.READ[form] + prompts.UNTRANSLATED * (language_of(sentences[0].text) != "en")
        said = self.caller.say("answer", prompts.about(sentences, question, task, ANSWER_TOKENS[form]))
        if said is None:
            return own
        words = prompts.plain(said)
        cited = prompts.cited(said.text, sentences)
        ids = drawn_from(words, question, sentences, (*cited, *own.ids))
        if form == "account":
            return Pick(ids or cited) if ids or cited else own
        words = without_restating(words, question)
        if form == "list" and (listed := _items(words, question, sentences)).ids:
            return listed
        found = find_answer(words, question, sentences, first=(*ids, *cited, *own.ids))
        is_copied = stems_of(words) <= stems_of(found.answer or "")
        if ids and not is_copied and _is_made_of(words, question, [sentences[n] for n in ids]):
            return Pick(ids, words)
        if found.ids:
            return found
        # A figure of the model's own shows that it has not read. Other words may only be its way to put it.
        if not ids or not figures_stand_in(words, f"{set_out(sentences)} {question}"):
            return own
        is_borne_out = own.ids[:1] == ids[:1] and not own.loose and stems_of(own.answer or "") <= stems_of(words)
        return Pick(ids, own.answer if is_borne_out else None)


def _items(reply: str, question: str, sentences: Sequence[Sentence]) -> Pick:
    """Those of the reply's items that a sentence has."""
    kept = {
        item: ids[0]
        for item in _BETWEEN_ITEMS.split(reply)
        if (ids := drawn_from(item, question, sentences)) and _is_made_of(item, question, [sentences[ids[0]]])
    }
    return Pick(tuple(dict.fromkeys(kept.values())), ", ".join(kept))


def _is_made_of(answer: str, question: str, named: Sequence[Sentence]) -> bool:
    """An answer with a figure, a name, a word or a "not" of the model's own is not used."""
    source = f"{set_out(named)} {question}"
    has_its_words = bool(stems_of(answer)) and stems_of(answer) <= stems_of(source)
    return has_its_words and figures_stand_in(answer, source) and (is_negated(source) or not is_negated(answer))
