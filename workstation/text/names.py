"""Proper names, titles of works and codes in running text, and whether two names mean the same."""

import re
from functools import lru_cache

from workstation.text.times import MONTHS, WEEKDAYS, find_times
from workstation.text.words import STOP_WORDS, fold, is_ordinary, plain_words, stem, word_spans

_PARTICLES = frozenset(
    "de del della der den di da do dos du la le les van von bin ibn al el y zu af ap &".split()  # noqa: SIM905
)
# These join a title ("The House by the Lake") but also two names in a sentence ("met Ann in Leeds").
_TITLE_WORDS = frozenset("a an and at by for from in of on the to with".split())  # noqa: SIM905
_HONORIFICS = frozenset("mr mrs ms miss dr prof professor sir dame".split())  # noqa: SIM905
LEGAL_FORMS = frozenset("ltd limited inc plc llc llp gmbh corp corporation co company ag sa".split())  # noqa: SIM905
# Everyday words that often open a sentence just before a name, and are no part of it.
_OPENERS = frozenset("yesterday today later meanwhile like unlike despite dear ask see call contact tell".split())  # noqa: SIM905
_CALENDAR = frozenset({"easter", "christmas", *MONTHS, *WEEKDAYS, *(day + "s" for day in WEEKDAYS)})

_TOKEN = re.compile(
    r"(?:[^\W\d_]\.){2,}|(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Mt|[A-Z])\.(?= [^\W\d_])|&|\w+(?:(?:[-/]|['’](?!s\b)"
    r"|\.(?=\d))\w+)*"
)
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z])(?!\d+[A-Z]?-?[a-z]|(?:FY|Q)\d)[\w./-]+")
_QUOTED = re.compile(r"[\"“]([^\W\d_][^\"“”\n]{1,70}?)[,.]?[\"”]")
_SENTENCE_START = re.compile(r"(?:^|[.!?:|•]\s+|\n\s*\n\s*|^\W+|[\"“(]|\n[-*#> ]+)$")


def find_names(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each name, in order and without overlaps."""
    return list(_find(text))


def names_in(text: str) -> list[str]:
    return [" ".join(text[start:end].split()) for start, end in _find(text)]


def names_within(phrase: str) -> list[str]:
    """The names in something that is no sentence, so that its first capital counts too."""
    return names_in(f"by {phrase}")


def proper_names(text: str) -> list[str]:
    """The names that tell one thing from another: not "Board" or "Finance Director", nor an abbreviation."""
    return [name for name in names_in(text) if not all(is_ordinary(word) or word.isupper() for word in name.split())]


def name_stems(name: str) -> frozenset[str]:
    """The words that tell this name from others: "Project Zephyr" is "Zephyr"."""
    words = [word for word in plain_words(name) if word not in STOP_WORDS and word not in LEGAL_FORMS]
    return frozenset(stem(word) for word in [word for word in words if not is_ordinary(word)] or words)


def abbreviates(short: str, name: str) -> bool:
    """Whether `short` is made of the beginnings of two or more words of `name`, in order. N may stand for "and"."""
    words = plain_words(name.replace("&", " and "))

    def fits(letters: str, at: int) -> bool:
        if not letters or at == len(words):
            return not letters and at >= 2
        if words[at] in ("and", "of", "the"):
            return fits(letters, at + 1) or (letters[0] in "n&" and len(letters) > 1 and fits(letters[1:], at + 1))
        return any(words[at].startswith(letters[:n]) and fits(letters[n:], at + 1) for n in (1, 2, 3)[: len(letters)])

    return 3 <= len(short) <= 6 and fits(short.casefold(), 0)


def spelled_out(short: str, text: str) -> str | None:
    """The words of the text that an abbreviation may stand for."""
    words = word_spans(text)
    starts = (n for n, (word, _, _) in enumerate(words) if word[0] == short[0].casefold() and word not in STOP_WORDS)
    runs = (text[words[n][1] : end] for n in starts for _, _, end in words[n + 1 : n + len(short) + 1])
    return next((run for run in runs if abbreviates(short, run)), None)


def same_name(a: str, b: str) -> bool:
    """Whether both can name one thing: "J. Smith", "Smith" and "John Smith" can; "Jane Smith" and they cannot."""
    short, long = sorted((_name_words(a), _name_words(b)), key=len)
    if not short:
        return False
    if sorted(short) == sorted(long) or "".join(short) == "".join(long):
        return True
    if len(short) == 1 and len(long) > 1 and short[0] == "".join(word[0] for word in long):
        return True
    if {word for word in short if word.isdigit()} != {word for word in long if word.isdigit()}:
        return False
    rest = iter(long)
    in_order = all(any(_same_word(word, other) for other in rest) for word in short)
    return in_order and any(len(word) > 1 and word in long for word in short)


def _name_words(name: str) -> list[str]:
    words = plain_words(re.sub(r"['’]s\b", "", name))
    kept = [word for word in words if word not in _HONORIFICS | LEGAL_FORMS | {"the", "of", "and"}]
    return kept or words


def _same_word(a: str, b: str) -> bool:
    """Equal, an initial, or a clipped first name such as "Chris"."""
    short, long = sorted((a, b), key=len)
    return a == b or (not short.isdigit() and len(short) != 2 and long.startswith(short))


@lru_cache(maxsize=8192)
def _find(text: str) -> tuple[tuple[int, int], ...]:
    taken = [(time.start, time.end) for time in find_times(text) if time.month or time.quarter]
    names = [match.span(1) for match in _QUOTED.finditer(text) if _is_title(match[1])]
    taken += names
    tokens = [t for t in _TOKEN.finditer(text) if not any(start <= t.start() < end for start, end in taken)]
    inside = {t[0] for t in tokens if _capital(t[0]) and not _opens_sentence(text, t.start())}
    index = 0
    while index < len(tokens):
        if not _capital(tokens[index][0]):
            index += 1
            continue
        run = _run_from(text, tokens, index)
        index += len(run)
        if run := _trimmed(text, run, inside):
            names.append((run[0].start(), run[-1].end()))
    return tuple(sorted(names))


def _capital(word: str) -> bool:
    return word[0].isupper() or bool(_CODE.fullmatch(word) or re.match(r"(?:[a-z]|al-|d['’])[A-Z]", word))


def _is_title(text: str) -> bool:
    words = [word for word in text.split() if fold(word) not in STOP_WORDS]
    return text[0].isupper() and bool(words) and all(not word[0].islower() for word in words)


def _opens_sentence(text: str, at: int) -> bool:
    before = text[max(0, at - 6) : at]
    return bool(_SENTENCE_START.search(before if at <= 6 else "x" + before))


def _run_from(text: str, tokens: list[re.Match[str]], first: int) -> list[re.Match[str]]:
    """The longest run of tokens from `first` that reads as one name."""
    last = first
    for index in range(first + 1, len(tokens)):
        word, before = tokens[index][0], tokens[index - 1]
        if text[before.end() : tokens[index].start()] not in (" ", "\n", "\u00a0"):
            break
        between = [token[0] for token in tokens[last + 1 : index]]
        if _capital(word):
            if between and not _joins([token[0] for token in tokens[first : last + 1]], between, word):
                break
            last = index
        elif word.isdigit() and not between and _takes_number(before[0], word, text[tokens[index].end() :][:2]):
            last = index
        elif (word not in _PARTICLES and word not in _TITLE_WORDS) or len(between) >= 2:
            break
    return tokens[first : last + 1]


def _takes_number(word: str, number: str, after: str) -> bool:
    """ "ISO 9001" and "Apollo 11" are names; "In 2024" and "Leeds 12,000" are not."""
    if fold(word) in STOP_WORDS or fold(word) in _CALENDAR or re.match(r"[,.]\d|%", after):
        return False
    return word.isupper() or len(number) < 4


def _joins(before: list[str], between: list[str], after: str) -> bool:
    if fold(after) in _CALENDAR or _CODE.fullmatch(after) or _CODE.fullmatch(before[-1]):
        return False
    if all(word in _PARTICLES for word in between) or between[0] == "of":
        return True
    if between == ["the"]:
        return is_ordinary(after) or after == "Great"
    # Everyday words with capitals on both sides of a small word are a title.
    titled = is_ordinary(before[-1]) and (len(before) > 1 or before[0] not in ("In", "On", "At"))
    return titled and (is_ordinary(after) or before[0] in ("The", "A", "An"))


def _trimmed(text: str, run: list[re.Match[str]], inside: set[str]) -> list[re.Match[str]]:
    """Without the capitals that only open a sentence, and without days and months."""
    if _opens_sentence(text, run[0].start()) and run[0][0] not in inside - {"The", "A"}:
        first = run[0][0]
        article = first in ("The", "A", "An") and len(run) > 1 and all(is_ordinary(t[0]) for t in run[1:2])
        alone = len(run) == 1 or not _capital(run[1][0]) or first.endswith(("ly", "ing")) or fold(first) in _OPENERS
        everyday = all(is_ordinary(part) for part in re.split(r"[-'’]", first)) and not first.isupper()
        if (fold(first) in STOP_WORDS and not (article and len(run) > 2) and first != "US") or (everyday and alone):
            run = run[1:]
            while run and not _capital(run[0][0]):
                run = run[1:]
    if len(run) == 1:
        word = run[0][0]
        if len(word.rstrip(".")) < 2 or fold(word) in _CALENDAR or re.fullmatch(r"I['’]\w+|OK", word):
            return []
    return run
