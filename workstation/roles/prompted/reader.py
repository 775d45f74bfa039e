"""The prompted Reader. The model names a sentence, and code fetches the words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.core.scorers import Scorers
from workstation.roles.built_in.reader import WORDS, BuiltInReader, find_answer
from workstation.roles.prompted import prompts
from workstation.roles.prompted.calls import Caller
from workstation.roles.protocols import Form, Pick
from workstation.roles.sureness import Signs, closeness, sureness
from workstation.text.answers import figures_stand_in, names_stand_in
from workstation.text.sentences import Sentence, set_out

# A reading should take about this long, whatever the machine: a faster one reads more.
SECONDS = 12.0
MOST_WORDS = 1200
ANSWER_TOKENS = {"fact": 28, "list": 56, "account": 10}


@dataclass(frozen=True)
class PromptedReader:
    caller: Caller
    built_in: BuiltInReader
    scorers: Scorers

    def capacity(self) -> int:
        return max(WORDS, min(self.caller.words_in(SECONDS), MOST_WORDS))

    def read(self, question: str, sentences: Sequence[Sentence], form: Form = "fact") -> Pick:
        measured = self.measure(question, sentences, form)
        if measured is None:
            return self.built_in.read(question, sentences, form)
        pick, signs = measured
        return replace(pick, sureness=sureness("model", signs)) if pick.ids else pick

    def measure(self, question: str, sentences: Sequence[Sentence], form: Form = "fact") -> tuple[Pick, Signs] | None:
        said = self.caller.say("answer", prompts.about(sentences, question, prompts.READ[form], ANSWER_TOKENS[form]))
        numbers = re.match(r"[\s\[\],]*\d{1,3}(?:[\s\[\],]+\d{1,3})*\]?(?![\d,])[:. ]*", said.text) if said else None
        if not said or not numbers:
            return None
        ids = prompts.positions(re.findall(r"\d+", numbers[0]), sentences)
        answer = said.text[numbers.end() :].strip(' ."“”')
        pick = _checked(Pick(ids, answer), question, sentences) if form != "account" else Pick(ids)
        if not pick.ids:
            return Pick(), {}
        signs = {"none": prompts.chance_of("0", said) / -prompts.UNLIKELY}
        return pick, signs | closeness(question, sentences[pick.ids[0]], self.scorers)


def _checked(pick: Pick, question: str, sentences: Sequence[Sentence]) -> Pick:
    """A model copies numbers well and words badly. An answer with a figure or a name of its own is not used."""
    if not pick.ids:
        return pick
    named = [sentences[n] for n in pick.ids]
    found = find_answer(pick.answer or "", question, sentences, first=pick.ids)
    if found.ids:
        return replace(found, ids=tuple(dict.fromkeys((*found.ids, *pick.ids))))
    source = f"{set_out(named)} {question}"
    stands = figures_stand_in(pick.answer or "", source) and names_stand_in(f"by {pick.answer}", source)
    return pick if pick.answer and stands else replace(pick, answer=None)
