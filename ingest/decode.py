"""Bytes to text, whatever the editor saved, and text to one canonical form."""

import codecs
import re
import unicodedata

from ingest.document import Unreadable

# The UTF-32 marks come first: the little-endian one begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 65536
# Text has next to no control characters; compressed or random bytes have about a tenth.
_BINARY_SHARE = 0.03
# Western prose has at most about one accented letter in six, mostly alone. Other scripts have whole words of them.
_WESTERN_RUN_SHARE = 0.3
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")
_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_LIGATURES = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]+")
_SYMBOL_BULLETS = re.compile("[\uf0a7\uf0b7\uf0d8]")
_COLOUR_CODES = re.compile("\x1b\\[[0-9;]*[A-Za-z]")
_ASCII_ODDITIES = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
# In Western text these stand for signs that are rare inside a word; in Central European text they are common letters.
_NOT_WESTERN = re.compile(rb"[A-Za-z][\xb1\xb3\xb9\xbf\x9f\x8f\x9d\xa3\xa5][a-z]|[a-z][\xb9\xb3][a-z]")
_LEGACY = ["cp932", "gb18030", "cp949", "big5", "euc_jp", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"]


def decode(data: bytes, declared: str | None = None) -> str:
    """A byte-order mark decides, then valid UTF-8, then the declared charset, then detection."""
    return _BREAKS.sub("\n", _decode(data, declared)).lstrip("\ufeff").rstrip("\x1a")


def clean(text: str) -> str:
    """Composed accents, plain spaces and line ends, and nothing invisible, so that equal words compare equal."""
    if text.isascii() and not _ASCII_ODDITIES.search(text):
        return text
    text = _COLOUR_CODES.sub("", text)
    text = _SPACES.sub(" ", _INVISIBLE.sub("", _BREAKS.sub("\n", text)))
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _SYMBOL_BULLETS.sub("•", text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def _decode(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data[:_SAMPLE_BYTES].rstrip(b"\x00")
    if wide := _unmarked_utf16(sample):
        return data.decode(wide, "replace")
    if len(_CONTROL.findall(sample)) > max(2, _BINARY_SHARE * len(sample)):
        raise Unreadable("holds binary data, not text")
    # ISO-2022 is seven-bit, so it would pass for UTF-8.
    seven_bit = declared if declared and "2022" in declared else None
    for candidate in (seven_bit, "utf-8", _as_browsers_do(declared)):
        try:
            if candidate:
                return data.decode(candidate)
        except (UnicodeError, LookupError):
            continue
    return _guess(data)


def _as_browsers_do(declared: str | None) -> str | None:
    """Files labelled Latin-1 are Windows-1252 in practice, and one labelled UTF-16 that got this far is not."""
    name = (declared or "").lower()
    if name.startswith(("utf-16", "utf-32")):
        return None
    return "cp1252" if name in ("iso-8859-1", "latin1", "latin-1") else declared


def _unmarked_utf16(sample: bytes) -> str | None:
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess(data: bytes) -> str:
    mostly = data.decode("utf-8", "surrogateescape")
    stray = len(re.findall("[\udc80-\udcff]", mostly))
    if len(re.findall("[^\x00-\x7f]", mostly)) - stray >= 2 * stray:
        # UTF-8 with a few bytes pasted in from an older file.
        return re.sub(
            "[\udc80-\udcff]", lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), mostly
        )
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", data)]
    if sum(run for run in runs if run > 2) > _WESTERN_RUN_SHARE * sum(runs):
        from charset_normalizer import from_bytes

        if best := from_bytes(data, cp_isolation=_LEGACY).best():
            return str(best)
    return data.decode(_latin_code_page(data), "replace")


def _latin_code_page(data: bytes) -> str:
    """Detectors often take short Western text for another code page, so Windows-1252 stands unless it reads badly."""
    if len(_NOT_WESTERN.findall(data)) >= 2:
        return "cp1250"
    # Old Mac files keep their small accented letters where Windows has punctuation.
    mac = len(re.findall(rb"[a-z][\x87-\x90\x98-\x9b\x9d-\x9f]|[\x87-\x89\x8d\x8f\x90][a-z]", data))
    windows = len(re.findall(rb"[a-z][\xe0-\xff]|[\xe0-\xff][a-z]", data))
    return "mac_roman" if mac > windows else "cp1252"
