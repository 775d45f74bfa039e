"""The prompted Writer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ingest.sentences import split_sentences
from workstation.core.scorers import Prompt
from workstation.roles.prompted import prompts
from workstation.roles.prompted.calls import Caller
from workstation.roles.protocols import Draft
from workstation.text.language import language_of
from workstation.text.sentences import Sentence, in_order, set_out

TOKENS_A_SENTENCE, TOKENS_A_HEADING = 45, 20

_IN_ROUND_BRACKETS = re.compile(r"\((\d\d?(?:, ?\d\d?)*)\)")
_AFTER_THE_STOP = re.compile(r"([.!?])((?:\s*\[[\d, ]+\])+)")
_MARK_AS_A_NOUN = re.compile(r"(?i)(?:^|\b(?:in|to|by|from|of|per|see|sentences?|sources?) )\[[\d, ]+\]")


@dataclass(frozen=True)
class PromptedWriter:
    caller: Caller

    def write(self, question: str, sentences: Sequence[Sentence], most: int, *, answers: bool = True) -> list[Draft]:
        tokens = TOKENS_A_SENTENCE * most
        if answers:
            language = "English" if language_of(question) == "en" else "the language of the question"
            prompt = prompts.about(sentences, question, prompts.WRITE.format(language=language, most=most), tokens)
        else:
            task = prompts.WRITE_ON.format(language=_language(question), most=most)
            prompt = Prompt(prompts.SYSTEM, _with_task(sentences, task), tokens, ("\n",))
        if (said := self.caller.say("summary", prompt)) is None:
            return []
        text = _AFTER_THE_STOP.sub(r"\2\1", _IN_ROUND_BRACKETS.sub(r"[\1]", said.text))
        drafts = [
            Draft(_without_marks(one), prompts.cited(one, sentences))
            for one in (text[start:end] for start, end in split_sentences(text))
        ]
        return (drafts if said.whole else drafts[:-1])[:most]

    def mend(self, draft: Draft, sentence: Sentence) -> str | None:
        text = f"Text: {set_out([sentence])}\n\nStatement: {draft.text}\n{prompts.MEND}"
        return self._line(prompts.RULE_SYSTEM, text, TOKENS_A_SENTENCE + 15)

    def head(self, question: str, sentences: Sequence[Sentence]) -> str | None:
        text = _with_task(sentences, prompts.HEAD.format(language=_language(question)))
        heading = self._line(prompts.SYSTEM, text, TOKENS_A_HEADING)
        return heading and heading.strip(' #*."“”')

    def _line(self, system: str, text: str, tokens: int) -> str | None:
        said = self.caller.say("summary", Prompt(system, text, tokens, ("\n",)))
        return prompts.MARKS.sub("", said.text).strip(' "“”') if said and said.whole else None


def _language(question: str) -> str:
    return "English" if language_of(question) == "en" else f"the language of “{question}”"


def _with_task(sentences: Sequence[Sentence], task: str) -> str:
    return f"{set_out(in_order(sentences), numbered=True)}\n\n{task}"


def _without_marks(sentence: str) -> str:
    """Without its numbers, "as shown in [2]" would end in mid-air, so such a clause goes with them."""
    clauses = re.split(r", (?![\d, ]*\]|\[)", sentence.rstrip("."))
    kept = [one for one in clauses if not _MARK_AS_A_NOUN.search(one)]
    if kept == clauses:
        return prompts.MARKS.sub("", sentence)
    if not kept:
        return ""
    text = prompts.MARKS.sub("", f"{', '.join(kept)}.")
    return text if kept[0] == clauses[0] else text[:1].upper() + text[1:]
