"""The table of formats. A reader's module is imported when its first file is met."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from ingest.blocks import Parsed, Source


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    module: str
    suffixes: str
    media_types: str = ""
    is_text: bool = False

    def reader(self) -> Callable[[Source], Parsed]:
        read: Callable[[Source], Parsed] = import_module(f"ingest.formats.{self.module}").read
        return read


FORMATS = (
    Format("text", "text", "txt text log", "text/plain", is_text=True),
    Format("markdown", "markdown", "md markdown mdown mdx qmd rmd", "text/markdown", is_text=True),
    Format("rst", "rst", "rst rest", "text/x-rst", is_text=True),
    Format("pdf", "pdf.reader", "pdf", "application/pdf"),
)
BY_NAME = {format.name: format for format in FORMATS}
_BY_SUFFIX = {f".{suffix}": format for format in FORMATS for suffix in format.suffixes.split()}
_BY_MEDIA_TYPE = {media_type: format for format in FORMATS for media_type in format.media_types.split()}


def format_by_name(name: str) -> Format | None:
    return _BY_SUFFIX.get(PurePath(name.rstrip()).suffix.lower())


def format_by_media_type(media_type: str | None) -> Format | None:
    return _BY_MEDIA_TYPE.get((media_type or "").partition(";")[0].strip().lower())
