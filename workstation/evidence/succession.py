"""Which documents have been replaced, by what they say of one another and by their versions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ingest.sentences import split_sentences
from workstation.core.claims import Evidence, Successor
from workstation.core.documents import Document, Passage
from workstation.evidence.catalogue import Catalogue
from workstation.evidence.references import bare_title, codes_in, names_document, own_codes
from workstation.evidence.timeline import is_before
from workstation.evidence.versions import is_in_force, later_versions, version_of
from workstation.text.instructions import without_instructions
from workstation.text.sentences import date_of
from workstation.text.words import STOP_WORDS, content_words, plain_words

# A document that has been replaced says so this near its start.
NOTICE_REACH = 3000
# How many passages that name a document are read for a word on its fate.
MENTIONS = 40

_KINDS = (
    "document|policy|procedure|note|notice|guidance|guide|version|revision|edition|issue|standard|agreement|contract"
    "|memo|memorandum|proposal|specification|spec|page|report|letter|amendment|addendum|handbook|manual|schedule|list"
    "|instruction|circular|bulletin|order|regulation|draft|code|plan|rules|terms|paper|one"
)
_ITSELF = rf"(?:(?:this|these)(?: [\w&-]+){{0,3}}? (?:(?:{_KINDS})s?|(?-i:[A-Z]{{2,5}}))|this|it|they)"
_REPLACED = re.compile(
    rf"(?:^\W*|(?:^\W*|[:;,] ){_ITSELF} (?:has been|have been|was|were|is|are)(?: \w+ (?:and|as it was))?(?: now|"
    r" since)? )"
    r"(?P<verb>superseded|replaced|obsoleted|amended|withdrawn|retired|rejected)(?: (?:on|in|from) [^,;]{4,24}?)?"
    r"[ -](?:by|in favou?r of)\b:?\s*(?P<other>.+)",
    re.IGNORECASE,
)
_REPLACES = re.compile(
    rf"(?:^\W*|(?:^\W*|[:;,] ){_ITSELF},? (?:\w+ ){{0,8}}?(?:and |which )?)"
    r"(?P<verb>supersedes?|replaces?|obsoletes|amends|revokes|rescinds|takes the place of)\b:?\s*(?P<other>.+)",
    re.IGNORECASE,
)
_BETWEEN_OTHERS = re.compile(
    r"(?P<old>.+?) (?:has been|was|is)(?: now)? (?P<verb>superseded|replaced|obsoleted) by (?P<new>.+)", re.IGNORECASE
)
_REPLACED_FIELD = re.compile(r"(superseded|replaced|obsoleted|amended)[ _-]by")
_REPLACING_VERBS = ("replaces", "supersedes", "obsoletes")


@dataclass(frozen=True, slots=True)
class _Remark:
    verb: str
    other: str
    evidence: Evidence | None


def find_successors(documents: Sequence[Document], catalogue: Catalogue) -> dict[str, Successor]:
    """The direct successor of each superseded document, by its id, for all of their lines of versions."""
    successors: dict[str, Successor] = {}
    versions: dict[str, Successor] = {}
    waiting, seen = list(reversed(documents)), set[str]()
    while waiting:
        if (current := waiting.pop()).id in seen:
            continue
        seen.add(current.id)
        line = {} if current.id in versions else later_versions(current, catalogue)
        versions = line | versions
        successor = _successor(current, versions.get(current.id), catalogue)
        if successor and not _leads_to(successor, current, successors):
            successors[current.id] = successor
        following = [successor.document_id] if successor and successor.document_id else []
        with suppress(KeyError):
            waiting += map(catalogue.document, (*line, *following))
    return successors


def _leads_to(successor: Successor | None, document: Document, successors: dict[str, Successor]) -> bool:
    """Two documents may each claim to replace the other. The claim that was met first stands."""
    while successor and successor.document_id not in (None, document.id):
        successor = successors.get(successor.document_id or "")
    return successor is not None and successor.document_id == document.id


def _successor(document: Document, next_version: Successor | None, catalogue: Catalogue) -> Successor | None:
    own = _by_its_own_word(document, catalogue)
    if own and own.document_id:
        return own
    return next_version or _by_word_of_another(document, catalogue) or own


def _by_its_own_word(document: Document, catalogue: Catalogue) -> Successor | None:
    remarks = list(_own_remarks(document, catalogue))
    for remark in remarks:
        if found := _resolve(remark.other, document, catalogue):
            return Successor(
                found.location, found.id, f"it says that it is {remark.verb} by {found.name}", remark.evidence
            )
    # With nothing to look up, "rejected by the board" must not pass for the name of a successor.
    for remark in (one for one in remarks if one.verb in ("superseded", "obsoleted", "replaced")):
        name = _written_out(remark.other, document).rstrip(". ")[:120]
        return Successor(name, None, f"it says that it is {remark.verb} by {name}", remark.evidence)
    return None


def _own_remarks(document: Document, catalogue: Catalogue) -> Iterator[_Remark]:
    opening = catalogue.text(document.id)[:NOTICE_REACH]
    if re.search(r"(?i)superseded|replaced|obsoleted|amended|in favou?r of", opening):
        for passage in (one for one in catalogue.passages(document.id) if one.start < NOTICE_REACH):
            for evidence in _sentences(passage):
                if (match := _REPLACED.search(evidence.quote)) and _speaks_of_itself(match, evidence):
                    yield _Remark(match["verb"].lower(), match["other"], evidence)
    for name, value in document.meta.fields.items():
        if (field := _REPLACED_FIELD.fullmatch(name)) and _is_filled(value):
            yield _Remark(field[1], value, None)


def _speaks_of_itself(match: re.Match[str], evidence: Evidence) -> bool:
    """ "It was replaced by a larger pump" is about the pump."""
    subject = plain_words(evidence.quote[match.start() : match.start("verb")])
    vague = subject[:1] in (["it"], ["they"]) or (
        subject[:1] == ["this"] and subject[1:2] in (["was"], ["is"], ["has"])
    )
    return _is_filled(match["other"]) and not vague and (bool(subject) or match["verb"].lower() != "rejected")


def _is_filled(value: str) -> bool:
    return plain_words(value) not in ([], ["none"], ["n", "a"], ["na"], ["nil"], ["not", "applicable"])


def _sentences(passage: Passage) -> Iterator[Evidence]:
    if passage.role not in ("code", "quoted"):
        safe = without_instructions(passage.text)
        for start, end in split_sentences(passage.text):
            if safe[start:end].strip():
                yield Evidence(passage, passage.start + start, passage.start + end)


def _written_out(reference: str, speaker: Document) -> str:
    """In a numbered series, a bare number means that document of the same series."""
    codes = own_codes(speaker)
    if codes and re.fullmatch(r"[\d, ]+", reference.strip()):
        return ", ".join(f"{codes[0][0].upper()} {number}" for number in re.findall(r"\d+", reference))
    return reference


def _resolve(reference: str, speaker: Document, catalogue: Catalogue) -> Document | None:
    reference = _written_out(reference, speaker)
    for code in codes_in(reference)[:3]:
        spellings = dict.fromkeys(" ".join((code[0], *(n.zfill(width) for n in code[1:]))) for width in (1, 2, 3, 4))
        named = (one for spelling in spellings for one in catalogue.named(spelling))
        mentioning = (one.document for spelling in spellings for one in catalogue.containing(spelling, limit=MENTIONS))
        for found in (one for group in (named, mentioning) for one in group):
            if found.id != speaker.id and code in own_codes(found) and code not in own_codes(speaker):
                return found
    words = [word for word in plain_words(re.split(r"[,;(]", reference)[0]) if word not in STOP_WORDS][:8]
    # The title's end is not marked, so ever shorter beginnings of the reference are tried.
    for size in range(len(words), 1, -1):
        for found in catalogue.named(" ".join(words[:size])):
            if found.id != speaker.id and names_document(reference, found) and not _is_older(found, speaker):
                return found
    return None


def _by_word_of_another(document: Document, catalogue: Catalogue) -> Successor | None:
    found = []
    for passage in _mentions(document, catalogue):
        speaker = passage.document
        if speaker.version == document.version or not re.search(
            r"(?i)supersed|replac|obsolet|amend|re[vs]|place", passage.text
        ):
            continue
        for evidence in _sentences(passage):
            if (match := _REPLACES.search(evidence.quote)) and _means(match["other"], speaker, document):
                if is_in_force(speaker) and not _is_older(speaker, document):
                    reason = f"{speaker.name} says that it {match['verb'].lower()} it"
                    found.append((date_of(speaker) or "", Successor(speaker.location, speaker.id, reason, evidence)))
            elif (match := _BETWEEN_OTHERS.match(evidence.quote)) and _is_just(match["old"], document):
                new = _resolve(match["new"], document, catalogue)
                if new and not _is_older(new, document):
                    reason = f"{speaker.name} says that {new.name} {match['verb'].lower()} it"
                    found.append((date_of(new) or "", Successor(new.location, new.id, reason, evidence)))
    return min(found, key=lambda one: one[0])[1] if found else None


def _mentions(document: Document, catalogue: Catalogue) -> list[Passage]:
    title = bare_title(document)
    phrases = [title] if len(content_words(title)) >= 2 else []
    for code in own_codes(document)[:2]:
        phrases += [" ".join((code[0], *(n.zfill(width) for n in code[1:]))) for width in (1, 2, 3)]
        phrases += [f"{verb} {code[1]}" for verb in _REPLACING_VERBS]
    if document.path:
        phrases.append(document.name)
    found = (one for phrase in dict.fromkeys(phrases) for one in catalogue.containing(phrase, limit=MENTIONS))
    return list({one.id: one for one in found if one.document.id != document.id}.values())


def _means(reference: str, speaker: Document, document: Document) -> bool:
    """Whether the thing that `speaker` replaces is this document, and not a part of it or another version."""
    reference = _written_out(reference, speaker)
    if re.match(r"(?:the )?(?:sections?|clauses?|paragraphs?|parts?|tables?|some)\b", reference, re.IGNORECASE):
        return False
    wanted, own = version_of(reference), version_of(document.meta.title)
    return names_document(" ".join(reference.split()[:20]), document) and not (wanted and own and wanted != own)


def _is_just(reference: str, document: Document) -> bool:
    """Whether these words are the document's name, with little else."""
    extra = set(content_words(reference)) - set(content_words(document.meta.title))
    return (
        len(extra) <= 2
        and names_document(reference, document)
        and bool(own_codes(document) or re.search(_KINDS, reference.lower()))
    )


def _is_older(a: Document, b: Document) -> bool:
    return is_before(date_of(a), date_of(b))
