"""Groups sentences by what they are about, and finds each group a heading in the sources' own words."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from workstation.core.plain import one_line
from workstation.core.scorers import Scorers
from workstation.research.vectors import Vector
from workstation.text.sentences import Sentence, flat, has_title
from workstation.text.words import STOP_WORDS, stems_of

LONGEST_HEADING = 70
LONGEST_PHRASE = 4
# A longer title names one paper, and no subject.
WORDS_A_PLACE = 7
MOST_PHRASES, MOST_RECURRING = 40, 300
SUBJECTS_A_HEADING = 3
# Against a phrase's cosine to its group: its cosine to the rest, how much more of the group has its words, being part
# of a title or heading, and being more than one word.
OF_THE_REST, SHARED, TITLED, COMPOUND = 0.5, 0.25, 0.06, 0.06

_ADDRESS = re.compile(r"\(?\w+://\S+")
_TOKEN = re.compile(r"[^\W\d_][\w-]*(?:['’]s)?|\S")
# A noun phrase follows one of these.
_OPENERS = frozenset("a an the of for in on with by from about our their its your and".split())  # noqa: SIM905
_HESITATIONS = ("uh", "um", "eh", "erm", "hmm")
_NO_NOUN = re.compile(r"(?:[^e]ed|ly)$")


def clusters(vectors: Vector, most: int) -> list[list[int]]:
    """The positions in each group, the groups in the order of their first. None is left alone."""
    from scipy.cluster.hierarchy import fcluster, ward

    if most < 2 or len(vectors) < 4:
        return [list(range(len(vectors)))]
    labels = fcluster(ward(vectors), most, "maxclust")
    sizes = Counter(labels)
    joined = np.array([sizes[label] > 1 for label in labels])
    for lone in (~joined).nonzero()[0]:
        labels[lone] = labels[int(np.where(joined, vectors @ vectors[lone], -np.inf).argmax())]
    return [[int(n) for n in (labels == label).nonzero()[0]] for label in dict.fromkeys(labels)]


def place_of(sentence: Sentence) -> str:
    """Its agenda item, its nearest heading, or its document's title."""
    passage, item = sentence.passage, sentence.lead_in
    if item and not item.quote.endswith(":"):
        return one_line(_ADDRESS.sub("", flat(item)), LONGEST_HEADING)
    title = passage.document.meta.title * has_title(passage)
    return one_line(passage.place.headings[-1] if passage.place.headings else title, LONGEST_HEADING)


def headings_for(
    groups: Sequence[Sequence[Sentence]],
    asked: frozenset[str],
    scorers: Scorers,
    place: Callable[[Sentence], str] = place_of,
) -> list[str]:
    """The place that a group's sentences share, or else the phrase that tells it best from the rest."""
    centres = np.array([scorers.embed([one.in_context for one in group]).mean(axis=0) for group in groups])
    places = [set(map(place, group)) for group in groups]
    if len(sources := {one.document for group in groups for one in group}) == 1:
        asked |= stems_of(sources.pop().meta.title)
    headings: list[str] = []
    for n, group in enumerate(groups):
        others = {one for at, own in enumerate(places) if at != n for one in own}
        if len(places[n]) == 1 and places[n] - others - {""} and _is_short(min(places[n])):
            headings.append(min(places[n]))
            continue
        direction = centres[n] - (OF_THE_REST * np.delete(centres, n, axis=0).mean(axis=0) if len(groups) > 1 else 0)
        rest = [one for at, own in enumerate(groups) if at != n for one in own]
        taken = asked.union(*map(stems_of, headings))
        first = _phrase_for(group, rest, direction, taken, scorers, place)
        # One phrase that half of the group lacks would misname those.
        lacking = [one for one in group if not stems_of(first) & stems_of(one.in_context)]
        if first and 2 * len(lacking) >= len(group):
            direction = scorers.embed([one.in_context for one in lacking]).mean(axis=0)
            second = _phrase_for(lacking, rest, direction, taken | stems_of(first), scorers, place)
            first = f"{first}; {second}" if second else first
        headings.append(_capitalised(first) or "Further points")
    return headings


def subjects_of(stretches: Sequence[Sequence[Sentence]]) -> list[list[str]]:
    """For each stretch of one text, the phrases that recur in it and are rare in the others, the most telling first."""
    said = [[flat(one.evidence).removeprefix(one.speaker) for one in stretch] for stretch in stretches]
    stems = [list(map(stems_of, texts)) for texts in said]
    found = []
    for n, texts in enumerate(said):
        others = [words for at, own in enumerate(stems) if at != n for words in own]
        phrases = [phrase for text in texts for phrase in _phrases(text)]
        spelt, worth = {stems_of(one): one for one in reversed(phrases)}, dict[frozenset[str], float]()
        for key, times in Counter(map(stems_of, phrases)).most_common(MOST_RECURRING):
            here, there = (sum(key <= words for words in some) for some in (stems[n], others))
            if key and here > 1 and (lead := here / len(texts) * len(others) / (there + 1)) > 1:
                worth[key] = math.sqrt(here * times) * math.log(lead) * min(len(key), 2)
        chosen = list[frozenset[str]]()
        for key in sorted(worth, key=lambda key: -worth[key]):
            chosen += [key] * all(map(key.isdisjoint, chosen))
        found.append([spelt[key] for key in chosen])
    return found


def heading_of(subjects: Sequence[str]) -> str:
    return _capitalised("; ".join(subjects[:SUBJECTS_A_HEADING]))


def aspect_of(row: Sequence[Sentence], names: frozenset[str], scorers: Scorers) -> str:
    """What several options' sentences are all about: the words that they share, or else the nearest to each."""
    texts = [flat(one.evidence) for one in row]
    words = [[word for word in _TOKEN.findall(text) if word.islower() and stems_of(word) - names] for text in texts]
    phrases = [one for text in texts for one in _phrases(text) if one.islower() and stems_of(one) - names]
    shared = frozenset.intersection(*map(stems_of, texts)) if len(row) > 1 else frozenset()
    found = [one for one in (*phrases, *words[0]) if stems_of(one) <= shared] or phrases or words[0]
    centre = scorers.embed(list(map(" ".join, words))).mean(axis=0)
    return _capitalised(_best({one: COMPOUND * (" " in one) for one in found}, centre, scorers))


def _phrase_for(
    group: Sequence[Sentence],
    rest: Sequence[Sentence],
    direction: Vector,
    taken: frozenset[str],
    scorers: Scorers,
    place: Callable[[Sentence], str],
) -> str:
    titled = {stems_of(phrase): phrase for one in group for phrase in _phrases(place(one), is_title=True)}
    found = titled | {stems_of(phrase): phrase for one in group for phrase in _phrases(flat(one.evidence))}
    here, there = ([stems_of(one.in_context) for one in some] for some in (group, rest))

    def share(stems: frozenset[str], among: Sequence[frozenset[str]]) -> float:
        return sum(stems <= words for words in among) / (len(among) or 1)

    worth = {
        phrase: SHARED * (share(stems, here) - share(stems, there))
        + TITLED * (stems in titled)
        + COMPOUND * (" " in phrase)
        for stems, phrase in found.items()
        if stems - taken
    }
    return _best(worth, direction, scorers)


def _best(worth: Mapping[str, float], direction: Vector, scorers: Scorers) -> str:
    if not (best := sorted(worth, key=lambda phrase: -worth[phrase])[:MOST_PHRASES]):
        return ""
    return best[int((scorers.embed(best) @ direction + np.array([worth[one] for one in best])).argmax())]


def _is_short(place: str) -> bool:
    return len(place.split()) <= WORDS_A_PLACE and not place.endswith("…")


def _capitalised(phrase: str) -> str:
    return phrase[0].upper() + phrase[1:] if phrase.partition(" ")[0].islower() else phrase


def _phrases(text: str, *, is_title: bool = False) -> Iterator[str]:
    """Short runs of content words that stand where a noun phrase does."""
    run, is_opened = list[str](), is_title
    for token in (*_TOKEN.findall(text), "."):
        if token.lower() in _HESITATIONS:
            continue
        if len(token) > 1 and token.lower().removesuffix("'s").removesuffix("’s") not in STOP_WORDS:
            run.append(token)
            continue
        if run and is_opened and not _NO_NOUN.search(run[-1]) and (is_title or len(run) <= LONGEST_PHRASE):
            yield " ".join(run[-LONGEST_PHRASE:])
        run, is_opened = [], is_title or token.lower() in _OPENERS
