"""Bytes to text, whatever the editor saved, and text to one canonical form."""

import re
import unicodedata
from collections.abc import Callable

import chardet
import webencodings

from ingest.document import Unreadable

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Windows and the Mac save in each part of the world. Each rarer candidate would cost short texts.
_LEGACY = (
    *("cp1252", "mac-roman", "cp1250", "cp1251", "koi8-r", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "iso-2022-jp", "gb18030", "big5", "cp949"),
)
# On short samples, chardet gave its wrong guesses about this confidence or less.
_SURE = 0.05
# UTF-8 read as Windows-1252, as when a few bytes of that were pasted into it.
_MIXED = re.compile("Ã[\xa0-\xbf]|â€|Â[£§°µ]")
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


def decode(data: bytes, declared: str | None = None, warn: Callable[[str], None] = lambda _: None) -> str:
    """Unicode if the bytes are that, whatever is declared. Labels mean what they do in a browser."""
    label = webencodings.lookup(declared or "")
    named = label.codec_info.name if label and not label.name.startswith(("utf-", "x-user", "replacement")) else None
    candidates = (*_UNICODE, *([named] if named else _LEGACY))
    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=candidates,
        no_match_encoding=named or "cp1252",
        compat_names=False,
    )
    encoding = found["encoding"] or named or "utf-8"
    text = data.decode(encoding, "replace")
    sample = text[:_SAMPLE_CHARACTERS].rstrip("\x00")
    if len(_CONTROL.findall(sample)) > max(2, _BINARY_SHARE * len(sample)):
        raise Unreadable("holds binary data, not text")
    if encoding == "cp1252" and _MIXED.search(text):
        warn("mixes UTF-8 with an older encoding, so some letters are wrong; save it as UTF-8")
    elif not named and encoding != "cp1252" and found["confidence"] < _SURE:
        warn(f"names no encoding and was read as {encoding}; if letters are wrong, save it as UTF-8")
    elif "\ufffd" in text:
        warn("has characters that could not be decoded, shown as \ufffd")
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
