"""An earlier question in the forms that a later one needs: as a phrase, as a clause, and with another question word."""

import re
from dataclasses import dataclass

from workstation.text.questions import AUXILIARY, MASK, WH, Question, parse_question
from workstation.text.words import STOP_WORDS, word_spans

# In words. A longer answer would crowd the question out.
LONGEST_ANSWER = 8

_PARTS = re.compile(rf"(?i)^(?P<opening>(?:\w+ )?{WH}\b.*?)??\s?(?:\b(?P<verb>{AUXILIARY}|am)|(?<=t|o)(?P<short>'s)) ")
_SUBJECT = re.compile(rf"(?i)(?:(?:the|an?|my|our|this) )?(?:{MASK}+(?: [a-z]+(?= ))??|[\w-]+) ")
_BE, _DO = ("is", "are", "was", "were", "am"), ("do", "does", "did")
_NOT = {"can": "can't", "will": "won't", "am": "aren't", "may": "can't"}


@dataclass(frozen=True, slots=True)
class Asked:
    """ "How many days | do | contractors get": the `opening`, the `verb` before the subject if any, and the `rest`."""

    question: Question
    opening: str
    verb: str
    rest: str

    @property
    def text(self) -> str:
        return self.question.text.rstrip("?.! ")

    @property
    def _asks_what_is(self) -> bool:
        return self.verb in _BE and self.opening.lower() not in ("", "when", "where", "why", "how")

    @property
    def _is_a_phrase(self) -> bool:
        return self._asks_what_is and not self._asks_for_the_subject

    @property
    def _asks_for_the_subject(self) -> bool:
        """As "Who may sign it" and "How much was raised" do. In "Who can I ask", a subject follows the verb."""
        first = self.rest.partition(" ")[0]
        is_a_verb = first.islower() and first not in STOP_WORDS and (self.verb not in _BE or first.endswith("ed"))
        return (self.opening.lower() == "who" or self._asks_what_is) and self.verb not in _DO and is_a_verb

    @property
    def thing(self) -> str:
        """What "it" is likely to be."""
        named = rf"(?:the {MASK}+ [a-z]+$|{MASK}+)" if not self.verb or self.verb in _BE else f"{MASK}+"
        masked = self.question.masked[: len(self.text)]
        # After "does the lease", the last word is the verb.
        is_subject = self.verb in _DO and len(self.rest.split()) == 3
        owned = r"\b(?:the|my|our) \w+" + ("" if is_subject else r"(?: \w+$)?")
        if self._is_a_phrase and not self.question.names:
            return self.rest
        if found := re.search(named, masked) or re.search(owned, masked):
            return self.text[found.start() : found.end()]
        runs = content_runs(self.question)
        own = [run for run in runs if run[1] <= len(self.opening)] or runs
        if not own:
            return self.text
        start, end = own[-1]
        return "the " * self.text[:start].endswith((" a ", " an ")) + self.text[start:end]

    @property
    def matter(self) -> str:
        """What "that" is, where it needs a phrase."""
        return self.rest if self._is_a_phrase else self.thing

    @property
    def embedded(self) -> str:
        """As after "Who decided": "how many days contractors get"."""
        if self._is_a_phrase:
            return self.rest
        opening = self.opening[:1].lower() + self.opening[1:] or "whether"
        if self._asks_for_the_subject:
            return f"{opening} {self.verb} {self.rest}"
        subject = _SUBJECT.match(self.question.masked[len(self.text) - len(self.rest) :])
        at = subject.end() if subject and self.verb and self.verb not in _DO else 0
        return f"{opening} {self.rest[:at]}{f'{self.verb} ' * bool(at)}{self.rest[at:]}"

    def asking(self, word: str, answer: str | None) -> str:
        """The same matter with another question word, and with what has been found: "Why do contractors get ten"."""
        told = answer if answer and len(answer.split()) <= LONGEST_ANSWER else ""
        if not self.verb:
            return f"{word} was it that {told} {self.rest}" if told and self.opening else f"{word}: {self.text}"
        verb = _NOT.get(self.verb, f"{self.verb}n't") if told == "No" and word.lower() == "why" else self.verb
        if not self.opening or self.opening.lower() in ("when", "where", "why", "how"):
            return f"{word} {verb} {self.rest}"
        if self._asks_for_the_subject:
            return f"{word} {verb} {told or ('anyone' if self.opening.lower() == 'who' else 'it')} {self.rest}"
        if not told:
            return f"{word} {verb} {self.rest} {self.thing if self.thing not in self.rest else ''}".strip()
        # It goes before "in 2023", and after "for contractors".
        time = re.search(r" (?:in|on|during) [^a-z]*\d{4}$| (?:in|on|during) [\d ]*[A-Z][a-z]+ \d{4}$", self.rest)
        at = time.start() if time else len(self.rest)
        return f"{word} {verb} {self.rest[:at]} {told}{self.rest[at:]}"


def taken_apart(text: str) -> Asked:
    question = parse_question(text)
    whole = question.text.rstrip("?.! ")
    if parts := _PARTS.match(question.masked):
        verb = "is" if parts["short"] else parts["verb"].lower()
        return Asked(question, whole[: len(parts["opening"] or "")], verb, whole[parts.end() :])
    opening = re.match(rf"(?i)(?:(?:which|what|how many) \w+(?= \w+ed\b)|{WH}) ", whole)
    return Asked(question, opening[0].strip() if opening else "", "", whole[opening.end() if opening else 0 :])


def content_runs(question: Question) -> list[tuple[int, int]]:
    """Each run of content words, and each shorter one inside it. Which of them is a verb is not known."""
    times = question.times
    words = [
        (start, end)
        for word, start, end in word_spans(question.text)
        if word not in STOP_WORDS and not any(one.start <= start < one.end for one in times)
    ]
    runs = []
    for first, (start, _) in enumerate(words):
        for last in range(first, min(first + 3, len(words))):
            if last > first and words[last][0] - words[last - 1][1] > 1:
                break
            if "-" not in (question.text[start - 1 : start], question.text[words[last][1] :][:1]):
                runs.append((start, words[last][1]))
    return sorted(runs, key=lambda run: (run[1], -run[0]))
