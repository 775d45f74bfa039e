"""The built-in Reader: the generator answers, and the span reader is its second witness, or its stand-in."""

import math
from collections.abc import Sequence
from dataclasses import replace

from workstation.core.scorers import Continuation, Scorers
from workstation.roles.protocols import Form, Pick
from workstation.roles.sureness import Signs, clamp, closeness, literal, log_odds, sureness
from workstation.text.answers import as_written, can_answer, same_answer
from workstation.text.language import language_of
from workstation.text.questions import parse_question
from workstation.text.sentences import Sentence, in_order, set_out
from workstation.text.words import content_words, stems_of

PROMPT = (
    'Read this and answer the question. If the question is unanswerable, say "unanswerable".\n\n{text}\n\n{question}'
)
REFUSAL = "unanswerable"
# The generator's time grows with its prompt, and past this the evidence is hardly ever found further down.
WORDS = 190
ANSWER_TOKENS = {"fact": 14, "account": 10, "list": 40}
# Log-probabilities and margins count down to here. What is less likely is not reported at all.
UNLIKELY, WIDEST_MARGIN = -4.0, 12.0
# Below this margin the span reader sees nothing in a source, and the generator is not troubled with it.
WORTH_A_LOOK = -1.0
# The log-probability below which the sentence is a better answer than the words that were taken from it.
LOOSE = -2.4
SIGNS_OF_RIGHT = ("agrees", "margin", "relevance", "told")


class BuiltInReader:
    def __init__(self, scorers: Scorers) -> None:
        self._scorers = scorers

    def capacity(self) -> int:
        return WORDS

    def read(self, question: str, sentences: Sequence[Sentence], form: Form = "fact") -> Pick:
        model, pick, signs = self.measure(question, sentences, form)
        if not pick.ids:
            return pick
        seen = {name: signs[name] for name in SIGNS_OF_RIGHT if name in signs} | {"first": float(pick.ids[0] == 0)}
        return replace(pick, sureness=sureness(model, signs), signs={**seen, **pick.signs})

    def witness(self, question: str, sentences: Sequence[Sentence], known: Sequence[str]) -> Pick:
        """Reads one further source alone. There are many of these, so only a new answer gets a full reading."""
        pick, signs = self.by_span(question, sentences)
        is_known = any(same_answer(pick.answer or "", one) for one in known)
        if not pick.ids or (pick.loose and not is_known):
            return Pick()
        if is_known and not pick.loose:
            return replace(pick, sureness=sureness("span", signs))
        pick = self.read(question, sentences)
        return Pick() if pick.loose else pick

    def measure(self, question: str, sentences: Sequence[Sentence], form: Form = "fact") -> tuple[str, Pick, Signs]:
        """Which model of sureness applies, the pick, and what that model needs."""
        span, signs = self.by_span(question, sentences)
        text = set_out(in_order(sentences))
        if not self._scorers.can_generate or {language_of(question), language_of(text)} != {"en"}:
            return "span", span, signs
        prompt = PROMPT.format(text=text, question=question)
        replies = self._scorers.generate(prompt, ways=3, max_tokens=ANSWER_TOKENS.get(form, 16))
        pick, chance, asked = span, UNLIKELY, parse_question(question).text
        for reply in replies:
            found = find_answer(reply.text, question, sentences, first=span.ids)
            if found.ids and reply.text.lower() != REFUSAL and (not reply.whole or can_answer(asked, reply.text)):
                pick, chance = found if reply.whole else _to_its_end(found, sentences), reply.log_probability
                break
        if not pick.ids:
            return "generator", pick, {}
        margin = signs.get("margin", -1.0)
        agrees = pick is not span and same_answer(pick.answer or "", span.answer or "")
        signs = _with_margin(margin, closeness(question, sentences[pick.ids[0]], self._scorers))
        refuses = _refusal(replies)
        signs |= {"refuses": refuses, "told_refuses": signs["told"] * refuses, "agrees": float(agrees)}
        signs["refuses_alone"] = self._refuses(question, sentences[pick.ids[0]]) if len(sentences) > 1 else refuses
        is_firm = chance > LOOSE or ((agrees or pick is span) and margin > 0)
        return (
            "generator",
            replace(pick, loose=not is_firm, signs={"fluent": 1 - max(chance, UNLIKELY) / UNLIKELY}),
            signs,
        )

    def _refuses(self, question: str, sentence: Sentence) -> float:
        """Among many sentences, the question's words may each be found in another."""
        replies = self._scorers.generate(
            PROMPT.format(text=set_out([sentence]), question=question), ways=3, max_tokens=6
        )
        return _refusal(replies)

    def by_span(self, question: str, sentences: Sequence[Sentence]) -> tuple[Pick, Signs]:
        text = set_out(in_order(sentences))
        for span in self._scorers.read(question, [text])[0]:
            line = text[text.rfind("\n", 0, span.start) + 1 :].partition("\n")[0]
            there = [n for n, one in enumerate(sentences) if line.startswith(one.text)]
            pick = find_answer(text[span.start : span.end], question, sentences, first=there)
            if pick.ids:
                margin = clamp(span.margin / WIDEST_MARGIN, -1, 1)
                near = closeness(question, sentences[pick.ids[0]], self._scorers)
                return replace(pick, loose=span.margin < WORTH_A_LOOK), _with_margin(margin, near)
        return Pick(), {}


def _refusal(replies: Sequence[Continuation]) -> float:
    """From -1 to 1: the log-odds that the generator finds no answer."""
    refusal = next((one.log_probability for one in replies if one.text.lower() == REFUSAL), UNLIKELY)
    return clamp(log_odds(math.exp(refusal)) / -UNLIKELY, -1, 1)


def _with_margin(margin: float, near: Signs) -> Signs:
    return near | {"margin": margin, "literal": literal(near)}


def find_answer(answer: str, question: str, sentences: Sequence[Sentence], *, first: Sequence[int] = ()) -> Pick:
    """The sentence that the answer was taken from, and the answer in its words. `first` are the likeliest places."""
    order = list(dict.fromkeys((*first, *range(len(sentences)))))
    for n in order if answer.strip() else ():
        if written := as_written(answer, sentences[n].text):
            return Pick((n,), written)
    # A title, a date or an agenda item may be the answer too, unless the question gave it, or it is a mere label.
    is_label = answer.isalpha() and answer.islower()
    for n in order if content_words(answer) and not (is_label or stems_of(answer) <= stems_of(question)) else ():
        if written := as_written(answer, set_out([sentences[n]])):
            return Pick((n,), " ".join(written.split()))
    return Pick()


def _to_its_end(pick: Pick, sentences: Sequence[Sentence]) -> Pick:
    """An answer that the cap on tokens cut off runs to the end of its clause."""
    _, found, rest = sentences[pick.ids[0]].text.partition(pick.answer or "")
    stops = [at for mark in (", ", "; ", ". ", " (") if (at := rest.find(mark)) >= 0]
    return replace(pick, answer=found + rest[: min(stops, default=len(rest))].rstrip(".")) if found else pick
