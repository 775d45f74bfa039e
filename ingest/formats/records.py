"""JSON and JSON Lines. A list of flat records is a table; anything else is `path: value` lines."""

import json
from collections.abc import Iterator

from ingest.blocks import NOWHERE, Block, Heading, Paragraph, Parsed, Source, Table
from ingest.document import Place, Unreadable

# A longer value is prose, to be read by the sentence.
_LONGEST_CELL = 300
_MOST_COLUMNS = 200
# Numbers stay as they were written: 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read(source: Source) -> Parsed:
    text = source.text()
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if not error.msg.startswith("Extra data") and not source.name.lower().endswith(("jsonl", "ndjson")):
            raise Unreadable(f"is not valid JSON ({error.msg}, line {error.lineno})") from error
        return _lines(text)
    title = value.get("title") if isinstance(value, dict) else None
    return Parsed(record_blocks(value), title=title if isinstance(title, str) else "")


def record_blocks(value: object) -> list[Block]:
    """For nested dicts, lists and strings, whichever format they came from."""
    return list(_blocks(value, "", NOWHERE, 1))


def _lines(text: str) -> Parsed:
    records: list[object] = []
    broken = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records.append(_DECODER.decode(line) if line.strip() else {})
        except json.JSONDecodeError:
            records.append({})
            broken.append(number)
    warnings = (f"line {broken[0]} is not valid JSON ({len(broken)} in all), and was left out",) if broken else ()
    if table := _table(records, "", Place(line=1)):
        return Parsed([table], warnings=warnings)
    blocks = [block for number, record in enumerate(records, 1) for block in _record(record, "", Place(line=number), 1)]
    return Parsed(blocks, warnings=warnings)


def _record(value: object, name: str, at: Place, level: int) -> Iterator[Block]:
    """Under a heading of its own, so that two records never share a passage."""
    titles = (value.get(key) for key in ("title", "name", "subject")) if isinstance(value, dict) else ()
    if value:
        yield Heading(next((title for title in titles if isinstance(title, str)), name), level, at)
        yield from _blocks(value, "", at, level + 1)


def _blocks(value: object, path: str, at: Place, level: int) -> Iterator[Block]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _blocks(inner, f"{path} {key}".strip(), at, level)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        if table := _table(value, path, at if at.line else Place(row=1)):
            yield table if not at.line else Table(table.headers, table.rows, path)
            return
        for number, item in enumerate(value, 1):
            yield from _record(item, f"{path or 'Record'} {number}", at, level)
        yield Heading("", level)
    elif text := _scalar(value):
        yield Paragraph(f"{path}: {text}" if path else text, at=at)


def _table(items: list[object], caption: str, at: Place) -> Table | None:
    records = [_flat(item, "") for item in items]
    rows = [record for record in records if record is not None]
    headers = list(dict.fromkeys(key for row in rows for key in row))
    if len(rows) < len(records) or not 0 < len(headers) <= _MOST_COLUMNS:
        return None
    return Table(headers, [[row.get(header, "") for header in headers] for row in rows], caption, at)


def _flat(record: object, prefix: str) -> dict[str, str] | None:
    if not isinstance(record, dict):
        return None
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            return None
        inner = (
            _flat(value, f"{prefix}{key} ") if isinstance(value, dict) else {f"{prefix}{key}".strip(): _scalar(value)}
        )
        if inner is None or any(len(text) > _LONGEST_CELL for text in inner.values()):
            return None
        cells |= inner
    return cells


def _scalar(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_scalar, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
