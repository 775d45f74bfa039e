"""A fact-checker's note on one claim, in the same words for the terminal, a Word comment and a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from workstation.core.claims import Evidence, Verdict
from workstation.core.plain import one_line
from workstation.core.wording import count
from workstation.evidence.verdicts import Assertion
from workstation.report.quoting import quotation
from workstation.research.checking import Check

VERDICTS: dict[Verdict, str] = {
    "supported": "Supported",
    "contradicted": "Contradicted",
    "disputed": "Disputed",
    "not_found": "Not found",
}
_OF_A_PART: dict[Verdict, str] = VERDICTS | {"supported": "Borne out", "not_found": "Not stated"}
_STANCES = {"supports": "For", "contradicts": "Against", "neutral": "Closest"}


def heading(found: Check) -> str:
    if found.verdict == "not_found":
        return "Only partly supported" if any(one.verdict == "supported" for one in found.parts) else "Not found"
    origins = ((found.supporting, "for"), (found.contradicting, "against"))
    counted = [f"{count(number, 'origin')} {side}" for number, side in origins if number]
    return f"{VERDICTS[found.verdict]} ({', '.join([*counted, f'{found.certainty} certainty'])})"


def remarks(found: Check, *, full_paths: bool = False) -> Iterator[tuple[int, str]]:
    """Each line with its depth. A file that is passed on names its sources without their folders."""
    depth = int(len(found.parts) > 1)
    for part in found.parts:
        if depth:
            yield 0, f"{_OF_A_PART[part.verdict]}: {one_line(part.words)}"
        yield from ((depth + deeper, line) for deeper, line in _grounds(part, full_paths))
    yield from ((0, f"Note: {one_line(note)}") for note in found.notes)


def tally(checks: Sequence[Check], passed_over: int = 0) -> str:
    counts = Counter(one.verdict for one in checks)
    found = ", ".join(f"{counts[verdict]} {word.lower()}" for verdict, word in VERDICTS.items() if counts[verdict])
    others = f" {count(passed_over, 'sentence')} passed over as opinion or transition." * bool(passed_over)
    return f"{len(checks)} checked{': ' * bool(found)}{found}.{others}"


def _grounds(part: Assertion, full_paths: bool) -> Iterator[tuple[int, str]]:
    if part.correction:
        which = "One" if part.verdict == "disputed" else "The"
        yield 0, f"{which} source has “{one_line(part.correction[1])}”, not “{one_line(part.correction[0])}”."
    said: set[tuple[str, str]] = set()
    for (stance, document), group in groupby(part.evidence, key=lambda one: (one.stance, one.passage.document)):
        quoted: list[Evidence] = list(group)
        places = "; ".join(dict.fromkeys(filter(None, (str(one.place) for one in quoted[-1:] + quoted))))
        where = one_line(", ".join(filter(None, (document.location if full_paths else document.name, places))))
        if quoted[0].origin and (stance, quoted[0].origin) in said:
            yield 1, f"the same origin: {where}"
        else:
            yield 0, f"{_STANCES[stance]}: “{' … '.join(one_line(quotation(one)) for one in quoted)}”"
            yield 1, where
        said.add((stance, quoted[0].origin))
