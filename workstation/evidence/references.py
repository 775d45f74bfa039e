"""How one document names another: by its code, its title or its file name."""

import re
from pathlib import PurePath

from workstation.core.documents import Document
from workstation.text.times import MONTHS
from workstation.text.words import STOP_WORDS, content_words, fold, plain_words

Code = tuple[str, ...]
"""A reference such as "QP-07" or "RFC 2616", as ("qp", "7") or ("rfc", "2616")."""

_CODE = re.compile(r"(?<![^\W_])([A-Z]{2,6})[ _/-]?(\d{1,6}(?:[/-]\d{1,6})*)(?![^\W_]|\.\d)")
_ID_FIELDS = re.compile(r"(?:doc(?:ument)?[ _-]?)?(?:id|ref|reference|no|number|code)\.?")
_NO_SERIES = frozenset({"fy", "rev", "ver", "img", "scan", "doc", "page", "book", *(month[:3] for month in MONTHS)})
_VERSION_WORDS = re.compile(
    r"\b(?:v|ver|version|rev|revision|issue|edition)\.?\s?\d+(?:\.\d+)*\b|\b(?:draft|final|revised|updated"
    r"|copy(?: of)?)\b",
    re.IGNORECASE,
)


def codes_in(text: str) -> list[Code]:
    found = [(match[1].lower(), *(str(int(n)) for n in re.split("[/-]", match[2]))) for match in _CODE.finditer(text)]
    return [code for code in found if code[0] not in _NO_SERIES and code[0] not in STOP_WORDS]


def own_codes(document: Document) -> list[Code]:
    """The codes by which this document goes: from its header fields, the start of its title, and its file name."""
    codes: list[Code] = []
    for index, (name, value) in enumerate(document.meta.fields.items()):
        if _ID_FIELDS.fullmatch(name):
            codes += codes_in(value.upper())
        elif index == 0 and value.strip().isdigit():
            codes += codes_in(f"{name.upper()} {value.strip()}")
    if opening := _CODE.match(document.meta.title):
        codes += codes_in(opening[0])
    if document.path and not document.part and (named := _CODE.match(PurePath(document.path).stem.upper())):
        codes += [code for code in codes_in(named[0]) if not re.fullmatch(r"(?:19|20)\d\d", code[1])]
    return list(dict.fromkeys(codes))


def bare_title(document: Document) -> str:
    """The title without "v2", "draft" and the like."""
    return " ".join(re.sub(r"\(\s*\)", "", _VERSION_WORDS.sub("", document.meta.title)).split()).strip(" -–—:,.")


def names_document(text: str, document: Document) -> bool:
    """Whether `text` has the document's code, its file name, or a title that is long enough to be no accident."""
    if (codes := own_codes(document)) and set(codes) & set(codes_in(text)):
        return True
    if document.path and fold(document.name) in fold(text):
        return True
    title = bare_title(document)
    words = r"\W+".join(map(re.escape, plain_words(title)))
    return len(content_words(title)) >= 2 and bool(re.search(rf"\b{words}\b", fold(text)))
