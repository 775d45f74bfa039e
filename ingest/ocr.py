"""Text from a picture, by RapidOCR with the models that its package holds. Nothing is downloaded."""

import os
import re
import threading
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from ingest.document import Unreadable
from ingest.formats.pdf.spans import Span

if TYPE_CHECKING:
    from PIL.Image import Image

HOW_TO_INSTALL = "install it with: pip install 'workstation[ocr]'"
# About 150 dots an inch for A4, at which 8-point type is still read.
LONGEST_SIDE = 1750
_MODELS = {"Det": "*_det_*.onnx", "Cls": "*_cls_*.onnx", "Rec": "*_rec_*.onnx"}
# The boxes that OCR draws vary with the letters in them. Lines this close to the usual height are body text.
_SAME_SIZE = 1.35
_LONG_LINE = 10
ILLEGIBLE = "held text that OCR could not read; it reads clear print in Latin, Chinese and Japanese script"
# For a script that it does not know, the model gives blanks and the odd letter that looks Latin. Lines of print scored
# 0.99 or more and had two letters for each height of their length, or one in Chinese. Russian, Greek, Hebrew and Arabic
# lines scored 0.92 or less.
_SURE, _WORTHLESS = 0.93, 0.5
_FEWEST_LETTERS = 0.6
# In heights. Shorter boxes are often a logo or a speck.
_SHORTEST_LINE = 4
_DOUBTFUL_SHARE = 0.15
_ENGINE = threading.Lock()


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read_picture(picture: "Image", height: float) -> list[Span]:
    """The lines that it shows, on a page of that height in points."""
    return read_and_judge(picture, height)[0]


def read_and_judge(picture: "Image", height: float) -> tuple[list[Span], bool]:
    """Its lines, and whether they could all be read."""
    picture = picture.convert("RGB")
    boxes, texts, scores = _recognise(picture)
    if sum(box[2][1] - box[0][1] for box in boxes) > sum(box[2][0] - box[0][0] for box in boxes) and len(boxes) > 2:
        picture = picture.rotate(90, expand=True)
        boxes, texts, scores = _recognise(picture)
    if _is_upside_down(picture, boxes):
        picture = picture.rotate(180)
        boxes, texts, scores = _recognise(picture)
    lengths = [(box[1][0] - box[0][0]) / max(box[3][1] - box[0][1], 1) for box in boxes]
    lines = list(zip(boxes, texts, scores, lengths, strict=True))
    kept = [(box, text) for box, text, score, length in lines if not _is_garbage(text, score, length)]
    doubtful = sum(length for _, _, score, length in lines if score < _SURE and length >= _SHORTEST_LINE)
    has_lost_line = any(_is_garbage(text, score, length) and length >= _LONG_LINE for _, text, score, length in lines)
    spans = _spans([box for box, _ in kept], [text for _, text in kept], height / picture.height) if kept else []
    return spans, doubtful <= _DOUBTFUL_SHARE * sum(lengths) and not has_lost_line


def _is_garbage(text: str, score: float, length: float) -> bool:
    is_sparse = length >= _SHORTEST_LINE and len("".join(text.split())) < _FEWEST_LETTERS * length
    return score < _WORTHLESS or (score < _SURE and is_sparse)


def _recognise(picture: "Image") -> tuple[list[Any], list[str], list[float]]:
    # The classifier that turns single lines over also turns some upright ones, so it is asked about whole pages only.
    with _ENGINE:
        result = _engine()(picture, use_det=True, use_cls=False, use_rec=True)
    texts = getattr(result, "txts", None)
    return (result.boxes.tolist(), list(texts), list(result.scores)) if texts else ([], [], [])


def _is_upside_down(picture: "Image", boxes: list[Any]) -> bool:
    import numpy

    widest = sorted(boxes, key=lambda box: box[0][0] - box[2][0])[:9]
    areas = [(*box[0], min(box[2][0], box[0][0] + 8 * (box[2][1] - box[0][1])), box[2][1]) for box in widest]
    crops = [numpy.asarray(picture.crop(area)) for area in areas if area[2] > area[0] + 1 and area[3] > area[1] + 1]
    with _ENGINE:
        votes = [_engine()(crop, use_det=False, use_cls=True, use_rec=False).cls_res[0] for crop in crops]
    return sum(label == "180" for label, _ in votes) > 0.6 * len(votes)


def _spans(boxes: list[Any], texts: list[str], scale: float) -> list[Span]:
    usual = median(box[3][1] - box[0][1] for box in boxes)
    slope = _slope(boxes, usual)
    spans = []
    for order, (box, text) in enumerate(zip(boxes, texts, strict=True)):
        xs = [x + slope * y for x, y in box]
        middle = sum(y - slope * x for x, y in box) / 4
        own = box[3][1] - box[0][1]
        size = max(usual if own < _SAME_SIZE * usual else own, 1) * scale
        if text := re.sub(r"(?<=[^\W\d_])-$", "\ufffe", text.strip()):
            # The boxes are drawn with room around the letters.
            top, bottom = middle * scale - 0.42 * size, middle * scale + 0.42 * size
            spans.append(Span(text, min(xs) * scale, max(xs) * scale, top, bottom, size, order=order))
    return spans


def _slope(boxes: list[Any], height: float) -> float:
    """How the page lay askew on the glass. Uncorrected, the two ends of a table's row would be in different rows."""
    if long := [box for box in boxes if box[1][0] - box[0][0] > _LONG_LINE * height]:
        return float(median((box[1][1] - box[0][1]) / (box[1][0] - box[0][0]) for box in long))

    # Short words do not show their own slope, but they fall into the fewest rows at the right one.
    def scatter(slope: float) -> float:
        middles = sorted(sum(y - slope * x for x, y in box) / 4 for box in boxes)
        return float(sum(min(lower - upper, height / 2) for upper, lower in pairwise(middles)))

    return min(sorted((step / 400 for step in range(-20, 21)), key=abs), key=scatter)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import rapidocr
    except ImportError as error:
        raise Unreadable(f"needs OCR, which is installed but does not start ({error})") from error

    folder = Path(rapidocr.__file__).parent / "models"
    paths = {f"{step}.model_path": next(map(str, folder.glob(pattern)), None) for step, pattern in _MODELS.items()}
    if not all(paths.values()):
        raise Unreadable(f"needs OCR, whose models are missing; {HOW_TO_INSTALL}")

    class Engine(rapidocr.RapidOCR):
        def recognize_txt(self, lines: Any) -> Any:
            """The library drops a line in which it made out nothing, which would hide that there was one."""
            result: Any = super().recognize_txt(lines)
            read = list(zip(result.txts, result.scores, strict=True))
            result.txts = tuple(text if text.strip() else "?" for text, _ in read)
            result.scores = [score if text.strip() else 0.0 for text, score in read]
            return result

    return Engine(params={**paths, "Global.log_level": "critical", "Global.text_score": 0.0})
