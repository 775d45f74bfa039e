"""The prompted Writer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ingest.sentences import split_sentences
from workstation.core.scorers import Prompt
from workstation.roles.prompted import prompts
from workstation.roles.prompted.calls import Caller
from workstation.roles.protocols import Draft, Paragraph
from workstation.text.language import language_of
from workstation.text.sentences import Sentence, in_order, set_out

TOKENS_A_SENTENCE, TOKENS_A_HEADING = 45, 20
# For each word of a whole report: the tokens that it may take, and what is asked for, since a small model runs over.
TOKENS_A_WORD, ASKED_FOR = 1.5, 0.7
WORDS_A_SECTION, LONGEST_HEADING = 80, 14

_A_LABEL = re.compile(r"^(?:[-*•]|\d+[.)]) +(?:\*\*[^*]+\*\*:? *)?|\*\*")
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

    def compose(self, question: str, sentences: Sequence[Sentence], words: int) -> list[Paragraph]:
        places = groupby(in_order(sentences), key=lambda one: (one.document.id, one.where))
        passages = "\n\n".join(prompts.MARKS.sub("", set_out(list(own))) for _, own in places)
        task = prompts.COMPOSE.format(words=round(ASKED_FOR * words / 10) * 10, most=max(words // WORDS_A_SECTION, 1))
        text = f"{passages}\n\nQuestion: {question}\n{task}"
        said = self.caller.say("summary", Prompt(prompts.COMPOSE_SYSTEM, text, round(TOKENS_A_WORD * words)))
        return _paragraphs(said.text) if said else []

    def can_use(self, question: str, sentence: Sentence) -> bool:
        said = self.caller.say("judge", prompts.about([sentence], question, prompts.HELPS, 1))
        return said is None or prompts.yes_odds(said) >= 0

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


def _paragraphs(markdown: str) -> list[Paragraph]:
    """One for each heading. A title has none, and a list's introduction or a sentence that was cut off is left out."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for line in map(str.strip, markdown.splitlines()):
        text = prompts.MARKS.sub("", _A_LABEL.sub("", line.lstrip("# ")))
        is_marked = line.startswith("#") or line.rstrip(":") == f"**{line.strip('*:')}**"
        is_heading = is_marked and len(text.split()) <= LONGEST_HEADING
        if is_marked:
            parts.append((text.strip(' :."“”') * is_heading, []))
        if not is_heading:
            sentences = (text[start:end] for start, end in split_sentences(text))
            parts[-1][1].extend(_without_marks(one) for one in sentences if one.rstrip('"”’)').endswith((".", "。")))
    return [Paragraph(heading, tuple(sentences)) for heading, sentences in parts if sentences]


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
