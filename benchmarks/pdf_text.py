"""How fast PDFs are read, and how much of their text survives, against bare pypdfium2 and pypdf.

    python benchmarks/pdf_text.py FOLDER [--files N] [--pages N]

FOLDER holds PDFs with a text layer, such as the company filings of FinanceBench (Patronus AI). From each of N evenly
spread files the first pages are taken, and all three readers get the same bytes. Times are processor time.
"""

import argparse
import io
import re
import time
from collections.abc import Callable
from pathlib import Path

import pypdf
import pypdfium2

from ingest.read import read_bytes

_WORD = re.compile(r"[^\W\d_]{3,}|\d[\d,.]*\d")


def with_ingest(data: bytes) -> str:
    document = read_bytes(data, "sample.pdf")[0]
    return "\n".join([document.text, *(passage.caption for passage in document.passages)])


def with_pdfium(data: bytes) -> str:
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))


def with_pypdf(data: bytes) -> str:
    return "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)


READERS: dict[str, Callable[[bytes], str]] = {"ingest": with_ingest, "pypdfium2": with_pdfium, "pypdf": with_pypdf}


def first_pages(path: Path, most: int) -> tuple[bytes, int]:
    whole, part, stream = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new(), io.BytesIO()
    part.import_pages(whole, list(range(min(most, len(whole)))))
    part.save(stream)
    return stream.getvalue(), len(part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=8)
    parser.add_argument("--pages", type=int, default=80)
    args = parser.parse_args()
    paths = sorted(args.folder.rglob("*.pdf"))
    if not paths:
        parser.error(f"{args.folder} holds no PDF")
    paths = paths[:: max(1, len(paths) // args.files)][: args.files]
    with_ingest(first_pages(paths[0], 3)[0])  # imports are not part of the rate

    seconds = dict.fromkeys(READERS, 0.0)
    pages = agreed = kept = 0
    for path in paths:
        data, count = first_pages(path, args.pages)
        pages += count
        words = {}
        for name, read in READERS.items():
            start = time.process_time()
            text = read(data)
            seconds[name] += time.process_time() - start
            words[name] = set(_WORD.findall(text.casefold()))
        in_both = words["pypdfium2"] & words["pypdf"]
        agreed += len(in_both)
        kept += len(in_both & words["ingest"])

    print(f"{len(paths)} files, {pages} pages")
    for name, spent in seconds.items():
        print(f"{name:10} {pages / spent:6.1f} pages a second, {spent / seconds['ingest']:5.2f} times ingest's time")
    print(f"ingest keeps {kept / agreed:.2%} of the {agreed:,} distinct words and figures that both libraries find")


if __name__ == "__main__":
    main()
