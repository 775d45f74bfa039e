"""Indexing, and the first answer on a new folder, against the stock pipeline: pypdf, sentence-transformers, Chroma.

    python benchmarks/indexing.py FOLDER "a question that its PDFs answer"

FOLDER holds PDFs, such as a dozen of FinanceBench's filings (github.com/patronus-ai/financebench).
Each step is a process of its own with an empty home, so start-up and loading the models are counted.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from processes import WORKSTATION, measure

CHUNK_CHARACTERS = 1000
"""The usual size, and about what the embedder's window holds. There is no overlap, which would slow stock down."""


def stock(folder: str, model_folder: str, index: str) -> None:
    os.environ["HF_HUB_OFFLINE"] = "1"
    import chromadb
    from pypdf import PdfReader
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(model_folder)
    client = chromadb.PersistentClient(index, chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("stock", embedding_function=None)
    pages = 0
    for path in sorted(Path(folder).glob("*.pdf")):
        chunks, places = [], []
        for number, page in enumerate(PdfReader(path).pages, 1):
            text, pages = page.extract_text(), pages + 1
            for start in range(0, len(text), CHUNK_CHARACTERS):
                chunks.append(text[start : start + CHUNK_CHARACTERS])
                places.append({"file": path.name, "page": number})
        ids = [f"{path.name}-{number}" for number in range(len(chunks))]
        collection.add(ids, model.encode(chunks), places, chunks)
    print(f"{pages} pages, {collection.count()} chunks")


def embedder_folder(home: Path) -> Path:
    """The same weights that the workstation embeds with, as they were downloaded."""
    from workstation.api.models import Models
    from workstation.core.settings.load import load_settings

    return Models(load_settings(home), home).encoders.installed("embedder").files.source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("question")
    arguments = parser.parse_args()
    folder = arguments.folder
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        ask = measure(*WORKSTATION, "ask", "--no-llm", "--json", "--in", folder, arguments.question, home=work / "ask")
        result = json.loads(ask.output)
        print(f"ask --no-llm --in: {ask}; {result['status']}: {result['answer']}", flush=True)
        add = measure(*WORKSTATION, "add", "--json", folder, home=work / "add")
        changes = json.loads(add.output)
        print(f"add: {add}; {changes['added']} files, {changes['embedded']} passages embedded", flush=True)
        base = measure(sys.executable, __file__, "--stock", folder, embedder_folder(work), work / "stock")
        print(f"stock: {base}; {base.output.strip()}")
    for name, ours in (("first answer", ask), ("full index", add)):
        clock, cpu = base.seconds / ours.seconds, base.cpu_seconds / ours.cpu_seconds
        print(f"{name}: stock's indexing takes {clock:.1f} times as long, and {cpu:.1f} times the CPU")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--stock"]:
        stock(*sys.argv[2:])
    else:
        main()
