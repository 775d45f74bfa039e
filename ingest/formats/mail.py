"""One mail: its headers, what the sender wrote, what is quoted from earlier mails, and its attachments."""

import email
import email.errors
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import groupby

from ingest.blocks import Attachment, Block, Paragraph, Parsed, Source, Table
from ingest.decode import decode, one_line
from ingest.document import Role, Unreadable
from ingest.formats.text import line_groups, paragraphs
from ingest.rows import write_row

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_THREADING = ("Message-ID", "In-Reply-To", "References")
_DIVIDER = re.compile(
    r"-{2,} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d'origine|message transféré"
    r"|mensaje)[^\n]{0,30}"
    r"|begin forwarded message:",
    re.I,
)
_EARLIER_HEADER = re.compile(r"\*?(?:From|Von|De) ?:.*\n(?:.*\n)?\*?(?:Sent|Date|Gesendet|Datum|Envoyé|Enviado|To) ?:")
_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Op|Il)\s[^\n]{4,160}\s(?:wrote|schrieb[^\n]{0,80}|a écrit"
    r"|escribió|schreef[^\n]{0,80}|ha scritto) ?:"
)
LOST_IN_PLAIN_TEXT = re.compile(rb"<(?:table|s|strike|del|sup|math)[\s>]|line-through|face=\W?symbol", re.I)
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")


def read(source: Source) -> Parsed:
    data = source.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode(data).encode()
    return read_message(email.message_from_bytes(data), source)


def read_message(message: Message, source: Source) -> Parsed:
    if not any(name in message for name in (*_SHOWN, "Content-Type")):
        raise Unreadable("is not a mail: it has no headers")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise Unreadable("is an encrypted or sealed mail; save a readable copy from your mail program")
    values = {name: value for name in (*_SHOWN, *_THREADING) if (value := header(message, name))}
    blocks: list[Block] = [Paragraph(f"{name}: {values[name]}", "header") for name in _SHOWN if name in values]
    attachments: list[Attachment] = []
    for part in _parts(message):
        name = _decoded(part.get_filename() or "")
        if part.get_content_type() == "message/rfc822":
            attachments += [_attached_mail(inner) for inner in part.get_payload() if isinstance(inner, Message)]
        elif part.get_content_type() in ("text/plain", "text/html") and not name:
            blocks += _body(part, source)
        elif _is_document(part, name) and "X-Apple-Content-Length" in part and not _payload(part).strip():
            attachments.append(Attachment(name, b"", refusal="is kept outside the message by Apple Mail"))
        elif _is_document(part, name):
            attachments.append(Attachment(name or "attachment", _payload(part), _media_type(part)))
    return Parsed(blocks, fields=values, stored_date=_sent(values.get("Date", "")), attachments=attachments)


def header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return _decoded(str(raw))


def _decoded(raw: str) -> str:
    """Encoded words, and the raw eight-bit text that some programs write instead."""
    if not raw.isascii():
        return one_line(decode(raw.encode("utf-8", "surrogateescape")))
    with suppress(email.errors.HeaderParseError, Unreadable):
        pieces = decode_header(" ".join(raw.split()))
        return one_line("".join(text if isinstance(text, str) else decode(text, charset) for text, charset in pieces))
    return one_line(raw)


def _sent(written: str) -> str | None:
    try:
        return parsedate_to_datetime(written).date().isoformat()
    except ValueError:
        return None


def _parts(message: Message) -> Iterator[Message]:
    if message.get_content_maintype() != "multipart" or not message.is_multipart():
        yield message
        return
    children = [child for child in message.get_payload() if isinstance(child, Message)]
    if message.get_content_subtype() == "alternative" and children:
        # Plain text shows quotation most reliably, but loses tables and striking out, and may be only a stub.
        plain, rich = children[0], list(_parts(children[-1]))
        markup = b"".join(_payload(part) for part in rich if part.get_content_type() == "text/html")
        is_stub = len(_payload(plain).split()) < 20
        if plain.get_content_type() != "text/plain" or (markup and (is_stub or LOST_IN_PLAIN_TEXT.search(markup))):
            yield from rich
        else:
            yield from (plain, *(part for part in rich if part.get_filename()))
        return
    for child in children:
        yield from _parts(child)


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _media_type(part: Message) -> str:
    charset = part.get_content_charset()
    return part.get_content_type() + (f"; charset={charset}" if charset else "")


def _is_document(part: Message, name: str) -> bool:
    """Logos in a signature are not."""
    if part.get_content_type() in _SIGNATURES or part.get_content_maintype() == "message":
        return False
    is_decoration = part.get_content_maintype() == "image" and "Content-ID" in part
    return part.get_content_disposition() == "attachment" or (bool(name) and not is_decoration)


def _attached_mail(message: Message) -> Attachment:
    return Attachment(header(message, "Subject") or "forwarded mail", message.as_bytes(), "message/rfc822")


def _body(part: Message, source: Source) -> list[Block]:
    text = decode(_payload(part), part.get_content_charset(), source.warn)
    if part.get_content_subtype() == "html":
        from ingest.formats.html import html_blocks, parse_html

        return _mark_earlier_mail(html_blocks(parse_html(text), source, whole=True))
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflow(text, "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    blocks: list[Block] = []
    for is_quoted, group in groupby(text.split("\n"), lambda line: line.startswith(">")):
        role: Role = "quoted" if is_quoted else "body"
        lines = [re.sub(r"^(?:> ?)+", "", line) for line in group]
        for _, paragraph in line_groups(lines):
            # A divider or an attribution stands alone, however full the line before it is.
            for _, run in groupby(paragraph, lambda line: bool(_DIVIDER.match(line) or _ATTRIBUTION.fullmatch(line))):
                blocks += paragraphs(list(run), None, role)
    return _mark_earlier_mail(blocks)


def _unflow(text: str, joint: str) -> str:
    lines: list[str] = []
    for line in text.split("\n"):
        content = line.lstrip(">")
        if lines and lines[-1].endswith(" ") and lines[-1].strip("> -") and content.strip():
            lines[-1] = lines[-1][:-1] + joint + content.removeprefix(" ")
        else:
            lines.append(line)
    return "\n".join(lines)


def _mark_earlier_mail(blocks: list[Block]) -> list[Block]:
    """Everything below a divider or a repeated header. Between `>` lines, the sender may have answered."""
    marked = list(blocks)
    texts = [block.text.strip() if isinstance(block, Paragraph) else "" for block in blocks]
    for index, block in enumerate(blocks):
        if not isinstance(block, Paragraph):
            continue
        is_attribution = bool(_ATTRIBUTION.fullmatch(texts[index]))
        if is_attribution:
            marked[index] = replace(block, role="quoted")
        is_marked = any(isinstance(after, Paragraph) and after.role == "quoted" for after in blocks[index : index + 2])
        starts = _DIVIDER.match(texts[index]) or _EARLIER_HEADER.match("\n".join(texts[index : index + 3]))
        if block.role == "body" and (starts or (is_attribution and not is_marked)):
            return marked[:index] + [_quoted(later) for later in blocks[index:]]
    return marked


def _quoted(block: Block) -> Paragraph:
    if isinstance(block, Table):
        return Paragraph("\n".join(write_row(block.headers, row) for row in block.rows), "quoted")
    return Paragraph(block.text, "quoted")
