"""Bytes to text, whatever the editor saved, and text to one canonical form."""

import re
import unicodedata

import chardet
import webencodings

from ingest.document import Unreadable

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Windows and the Mac save in each part of the world. Each rarer candidate would cost short texts.
_LEGACY = (
    *("cp1252", "mac-roman", "cp1250", "cp1251", "koi8-r", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "iso-2022-jp", "gb18030", "big5", "cp949"),
)
WESTERN = "cp1252"
# A few signs such as £, µ and ² fit many code pages. On short samples, a wrong one led this by up to 2.5 times, and a
# right one by 4 or more.
_WESTERN_ODDS = 3
# Text has next to no control characters; compressed or random bytes have about a tenth.
_BINARY_SHARE = 0.03
_SAMPLE_CHARACTERS = 65536
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OVERSTRUCK = re.compile(".[\u0335\u0336]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")
_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_LIGATURES = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]+")
_SYMBOL_BULLETS = re.compile("[\uf0a7\uf0b7\uf0d8]")
_COLOUR_CODES = re.compile("\x1b\\[[0-9;]*[A-Za-z]")
_ASCII_ODDITIES = re.compile("[\x00-\x08\x0b-\x1f\x7f]")


def decode(data: bytes, declared: str | None = None) -> str:
    return decode_as(data, encoding_of(data, declared))


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """Unicode if the bytes are that, whatever is declared. Labels mean what they do in a browser."""
    label = webencodings.lookup(declared or "")
    named = label.codec_info.name if label and not label.name.startswith(("utf-", "x-user", "replacement")) else None
    found = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) or 1,
        include_encodings=(*_UNICODE, *([named] if named else _LEGACY)),
        no_match_encoding=named or "utf-8",
        compat_names=False,
    )
    best = max(found, key=lambda one: one["confidence"] * (_WESTERN_ODDS if one["encoding"] == WESTERN else 1))
    return (best["encoding"] or named or "utf-8").replace("ascii", "utf-8")


def decode_as(data: bytes, encoding: str) -> str:
    text = data.decode(encoding, "replace")
    sample = text[:_SAMPLE_CHARACTERS].rstrip("\x00")
    if len(_CONTROL.findall(sample)) > max(2, _BINARY_SHARE * len(sample)):
        raise Unreadable("holds binary data, not text")
    return _BREAKS.sub("\n", text).lstrip("\ufeff").rstrip("\x1a")


def clean(text: str) -> str:
    """Composed accents, plain spaces and line ends, and nothing invisible, so that equal words compare equal."""
    if text.isascii() and not _ASCII_ODDITIES.search(text):
        return text
    text = _COLOUR_CODES.sub("", text)
    if "\u0336" in text or "\u0335" in text:
        text = _OVERSTRUCK.sub("", text)
    text = _SPACES.sub(" ", _INVISIBLE.sub("", _BREAKS.sub("\n", text)))
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _SYMBOL_BULLETS.sub("•", text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
