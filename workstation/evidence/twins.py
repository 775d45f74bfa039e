"""Finds the copies of a sentence in which the very answer has been changed. That takes no reading."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from workstation.core.claims import Finding
from workstation.text.answers import as_written, same_answer
from workstation.text.sentences import Sentence, flat
from workstation.text.words import STOP_WORDS, plain_words, word_spans

# With fewer words in common, two sentences may be alike by chance.
FEWEST_SHARED = 3
# What stands in the answer's place may be this many words longer.
LONGER = 2


def twins_of(findings: Sequence[Finding], sentences: Sequence[Sentence]) -> Iterator[Finding]:
    """Each is as sure as the finding that it copies."""
    known = {(one.evidence.passage.id, one.evidence.start) for one in findings}
    for sentence in (one for one in sentences if (one.passage.id, one.evidence.start) not in known):
        for finding in (one for one in findings if one.evidence.passage.document != sentence.document):
            if finding.answer and (other := altered(finding.answer, flat(finding.evidence), flat(sentence.evidence))):
                yield Finding(sentence.evidence, sentence.in_context, other, finding.strength)
                break


def altered(answer: str, text: str, copy: str) -> str | None:
    """What the copy has where the text has the answer, if they differ in nothing else but where they start and end."""
    ours, theirs, said = plain_words(text), word_spans(copy), set(plain_words(answer))
    steps = SequenceMatcher(None, ours, [word for word, _, _ in theirs], autojunk=False).get_opcodes()
    changes = [
        step[1:]
        for n, step in enumerate(steps)
        if step[0] == "replace" or (step[0] != "equal" and 0 < n < len(steps) - 1)
    ]
    shared = sum(word not in said for kind, a, b, _, _ in steps if kind == "equal" for word in ours[a:b])
    if shared < FEWEST_SHARED or not changes:
        return None
    for a, b, start, end in changes:
        gone = set(ours[a:b])
        if not (gone - STOP_WORDS and gone <= said and 0 < end - start <= b - a + LONGER):
            return None
    _, _, start, end = changes[0]
    while start and theirs[start - 1][0] in said:
        start -= 1
    while end < len(theirs) and theirs[end][0] in said:
        end += 1
    other = as_written(copy[theirs[start][1] : theirs[end - 1][2]], copy)
    return other if other and not same_answer(answer, other) else None
