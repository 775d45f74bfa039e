"""E-books: the chapters in reading order."""

from ingest.blocks import Block, Parsed, Source
from ingest.decode import decode
from ingest.document import Unreadable
from ingest.formats.html import html_blocks, parse_html
from ingest.formats.package import Element, Package, resolve, stored_properties


def read(source: Source) -> Parsed:
    package = Package(source)
    if (root := package.xml("META-INF/container.xml").find(".//{*}rootfile")) is None:
        raise Unreadable("is damaged: it does not say where the book begins")
    book = package.xml(root.get("full-path"))
    files = {item.get("id"): resolve(root.get("full-path"), item.get("href", "")) for item in book.iter("{*}item")}
    chapters = [files.get(entry.get("idref"), "") for entry in book.iter("{*}itemref")]
    # Fonts alone are often scrambled, and that does no harm.
    locked = {
        resolve("", at.get("URI", "")) for at in package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    }
    if locked & set(chapters):
        raise Unreadable("is copy-protected (DRM)")
    blocks: list[Block] = []
    for chapter in chapters:
        if chapter in package.names:
            page = parse_html(decode(package.read(chapter)))
            blocks += html_blocks(page, source, whole=True, style_sheet=_styles(package, chapter, page))
            source.progress()
    properties = stored_properties(book)
    missing = tuple(f"the chapter {chapter} is missing" for chapter in chapters if chapter not in package.names)
    # A book's first heading is a chapter's, and its publisher has filled in the properties.
    return Parsed(blocks, title=properties.get("stored_title", ""), warnings=missing, **properties)


def _styles(package: Package, chapter: str, page: Element) -> str:
    sheets = (resolve(chapter, href) for href in page.xpath("//link[@rel='stylesheet']/@href"))
    return "\n".join(decode(package.read(sheet)) for sheet in sheets if sheet in package.names)
