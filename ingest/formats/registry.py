"""The table of formats. A reader's module is imported when its first file is met."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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


_CODE_SUFFIXES = (
    "py pyi js jsx ts tsx java kt scala c h cc cpp hpp cs go rs rb php swift m r jl lua pl sh bash ps1 bat sql "
    "toml yaml yml ini cfg"
)
_XML_TYPES = "application/xml text/xml application/rss+xml application/atom+xml"
FORMATS = (
    Format("text", "text", "txt text log", "text/plain", is_text=True),
    Format("markdown", "markdown", "md markdown mdown mdx qmd rmd", "text/markdown", is_text=True),
    Format("rst", "rst", "rst rest", "text/x-rst", is_text=True),
    Format("org", "org", "org", is_text=True),
    Format("asciidoc", "asciidoc", "adoc asciidoc", is_text=True),
    Format("latex", "latex", "tex ltx latex", "text/x-tex application/x-tex", is_text=True),
    Format("transcript", "transcript", "vtt srt sbv", "text/vtt application/x-subrip", is_text=True),
    Format("xml", "xml", "xml nxml rss atom svg fodt fods fodp", _XML_TYPES, is_text=True),
    Format("html", "html", "html htm xhtml", "text/html application/xhtml+xml", is_text=True),
    Format("csv", "delimited", "csv tsv tab", "text/csv text/tab-separated-values", is_text=True),
    Format("json", "records", "json jsonl ndjson", "application/json application/x-ndjson", is_text=True),
    Format("notebook", "notebook", "ipynb", is_text=True),
    Format("code", "code", _CODE_SUFFIXES, is_text=True),
    Format("pdf", "pdf.reader", "pdf", "application/pdf"),
    Format("image", "image", "png jpg jpeg tif tiff bmp webp", "image/png image/jpeg image/tiff"),
    Format("docx", "docx", "docx docm dotx dotm"),
    Format("pptx", "pptx", "pptx pptm ppsx potx"),
    Format("xlsx", "xlsx", "xlsx xlsm xltx xltm"),
    Format("xls", "xls", "xls"),
    Format("doc", "legacy", "doc", "application/msword"),
    Format("ppt", "legacy", "ppt pps"),
    Format("opendocument", "opendocument", "odt ods odp odg ott ots otp"),
    Format("rtf", "rtf", "rtf", "application/rtf text/rtf"),
    Format("epub", "epub", "epub", "application/epub+zip"),
    Format("eml", "mail", "eml mht mhtml", "message/rfc822"),
    Format("emlx", "emlx", "emlx"),
    Format("mbox", "mbox", "mbox mbx", "application/mbox"),
    Format("msg", "outlook", "msg", "application/vnd.ms-outlook"),
    Format("zip", "archive", "zip", "application/zip application/x-zip-compressed"),
)
BY_NAME = {format.name: format for format in FORMATS}
_BY_SUFFIX = {f".{suffix}": format for format in FORMATS for suffix in format.suffixes.split()}
_BY_MEDIA_TYPE = {media_type: format for format in FORMATS for media_type in format.media_types.split()}


def format_by_name(name: str) -> Format | None:
    return _BY_SUFFIX.get(PurePath(name.rstrip()).suffix.lower())


def format_by_media_type(media_type: str | None) -> Format | None:
    return _BY_MEDIA_TYPE.get((media_type or "").partition(";")[0].strip().lower())
