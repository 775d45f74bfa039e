"""Meeting transcripts and subtitles: a `Speaker: words` line for each turn, under the time at which it begins."""

import html
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from webvtt.errors import MalformedCaptionError, MalformedFileError
from webvtt.models import Caption
from webvtt.webvtt import WebVTT

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source
from ingest.document import Unreadable
from ingest.passages import PASSAGE_PIECES, estimate_pieces

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_STRUCK = re.compile(r"<s>.*?</s>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_NAME = r"[^\W\d_][\w.'’-]*(?:,? [\w.'’()/-]+){0,4}"
_LABEL = re.compile(rf"(?P<change>>>+ ?|[-–] ?(?=\D))?(?:(?:\[(?P<boxed>{_NAME})\]:?|(?P<name>{_NAME}):) +(?=\S))?")
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "da", "di", "la", "bin", "al"})
# A speech longer than this is cut at its next full stop, so that each part has its speaker and its time.
_LONG_TURN = PASSAGE_PIECES // 2


@dataclass(slots=True)
class _Turn:
    time: str
    speaker: str
    words: str

    def __str__(self) -> str:
        return f"{self.speaker}: {self.words}" if self.speaker else self.words


def read(source: Source) -> Parsed:
    text = source.text().strip() + "\n"
    kind = "vtt" if text.startswith("WEBVTT") else "srt" if "-->" in text else "sbv"
    try:
        cues = WebVTT.from_buffer(io.StringIO(text), format=kind).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise Unreadable("is not a transcript: it does not begin as WebVTT or SubRip does") from error
    if (lost := len(re.findall(r"^[^\n]{0,20}\d\s*-->", text, re.M)) - len(cues)) > 0:
        source.warn(f"has cues whose times could not be read, and were left out ({lost} in all)")
    blocks: list[Block] = []
    size = PASSAGE_PIECES
    for turn in _turns(cues):
        pieces = estimate_pieces(str(turn))
        if (size := size + pieces) > PASSAGE_PIECES:
            blocks.append(Heading(turn.time))
            size = pieces
        blocks.append(Paragraph(str(turn)))
    return Parsed(blocks, title=PurePath(source.name).stem)


def _turns(cues: list[Caption]) -> list[_Turn]:
    turns: list[_Turn] = []
    shown: list[tuple[str | None, str]] = []
    for cue in cues:
        lines = list(_lines(cue))
        # Rolling captions show each line again above the next.
        repeats = len(shown) > 0 and lines[:1] == shown[-1:] and max(len(lines), len(shown)) > 1
        shown = lines or shown
        for speaker, words in lines[repeats:]:
            last = turns[-1] if turns else None
            speaker = speaker if speaker is not None or last is None else last.speaker or None
            if last and last.speaker == (speaker or "") and speaker != "" and not _is_full(last, words):
                last.words += f" {words}"
            else:
                turns.append(_Turn(cue.start.partition(".")[0], speaker or "", words))
    return turns


def _is_full(turn: _Turn, more: str) -> bool:
    size = estimate_pieces(str(turn))
    return size + estimate_pieces(more) > PASSAGE_PIECES or (size > _LONG_TURN and turn.words.endswith(tuple(".?!。")))


def _lines(cue: Caption) -> Iterator[tuple[str | None, str]]:
    """Each with its speaker: None where the last one goes on, and empty where an unnamed one takes over."""
    for line in cue.lines:
        before, *voiced = _VOICE.split(_STRUCK.sub("", line))
        if (words := _plain(before)) and (label := _LABEL.match(words)):
            name = label["boxed"] or label["name"]
            if name and _is_name(name):
                yield name, words[label.end() :]
            else:
                yield "" if label["change"] else None, words[len(label["change"] or "") :]
        for voice, said in zip(voiced[::2], voiced[1::2], strict=True):
            if words := _plain(said):
                yield _plain(voice), words


def _is_name(label: str) -> bool:
    """Not the start of a sentence, as in "The plan is this: wait"."""
    return not any(word[0].islower() and word not in _PARTICLES for word in label.split())


def _plain(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", text)).split())
