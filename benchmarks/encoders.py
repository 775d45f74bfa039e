"""Compares the encoders' runtimes: speed as a ratio to sentence-transformers with its defaults, and agreement with it.

    python benchmarks/encoders.py FOLDER [--passages 64] [--roles embedder reranker] [--profile default]

FOLDER holds any documents with running prose, such as the Python Enhancement Proposals. The first words of every
eighth passage are the query, the question or the claim for those eight.
The first use converts the encoders to plain ONNX too, which takes a minute and 1.2 GB in the models folder.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ingest.read import is_supported, read_file
from workstation.core.progress import ignore_progress
from workstation.core.settings.load import find_home, load_settings
from workstation.core.settings.models import ModelSettings
from workstation.models.encoders import Encoders
from workstation.models.fetch import fetch_encoders
from workstation.models.folder import ModelsFolder
from workstation.models.profiles import ROLES, Role, load_profile

RUNTIMES = ("torch", "onnx", "onnx-int8")
QUERY_WORDS = 15

Pairs = list[tuple[str, str]]


def sample(folder: Path, count: int) -> Pairs:
    """(query, passage) pairs. Eight passages share a query, as in a search."""
    shuffler = random.Random(1)
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and is_supported(path))
    shuffler.shuffle(paths)
    texts: list[str] = []
    for path in paths:
        for document in read_file(path):
            found = [document.text[one.start : one.end] for one in document.passages if one.role == "body"]
            texts += shuffler.sample(found, min(len(found), 8))
        if len(texts) >= count:
            break
    return [(" ".join(texts[at - at % 8].split()[:QUERY_WORDS]), text) for at, text in enumerate(texts[:count])]


def score(encoders: Encoders, role: Role, pairs: Pairs) -> Any:
    if role == "embedder":
        return encoders.embed([text for _, text in pairs])
    if role == "entailment":
        results = encoders.entail([(text, query) for query, text in pairs])
        return np.array([(one.entails, one.neutral, one.contradicts) for one in results])
    groups = [(pairs[at][0], [text for _, text in pairs[at : at + 8]]) for at in range(0, len(pairs), 8)]
    if role == "reranker":
        return np.array([logit for group in groups for logit in encoders.rerank(*group)])
    return np.array([spans[0].margin for group in groups for spans in encoders.read(*group)])


def stock(encoders: Encoders, role: Role, pairs: Pairs) -> Callable[[], object] | None:
    """The library's own call. It has no span reader."""
    from sentence_transformers import CrossEncoder, SentenceTransformer

    source, options = str(encoders.installed(role).files.source), {"model_kwargs": {"dtype": "float32"}}
    if role == "embedder":
        embedder = SentenceTransformer(source, local_files_only=True)
        return lambda: embedder.encode([text for _, text in pairs])
    if role == "reader":
        return None
    model = CrossEncoder(source, local_files_only=True, **options)
    if role == "entailment":
        return lambda: model.predict([(text, query) for query, text in pairs])
    return lambda: [model.predict(pairs[at : at + 8]) for at in range(0, len(pairs), 8)]


def agreement(role: Role, found: Any, exact: Any) -> str:
    if role == "embedder":
        return f"lowest cosine {(found * exact).sum(1).min():.4f}"
    if role == "entailment":
        return f"same label {(found.argmax(1) == exact.argmax(1)).mean():.0%}"
    return f"mean logit error {np.abs(found - exact).mean():.3f}"


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(*arguments), time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--passages", type=int, default=64)
    parser.add_argument("--roles", nargs="+", choices=ROLES, default=ROLES)
    parser.add_argument("--profile", default="default")
    options = parser.parse_args()
    profile, folder = load_profile(options.profile, find_home()), load_settings(find_home()).models.folder
    pairs = sample(options.folder, options.passages)
    print(f"{len(pairs)} passages of {np.mean([len(text.split()) for _, text in pairs]):.0f} words on average\n")
    print("| encoder | runtime | passages a second | speed-up | in CPU time | against torch |\n" + "|---" * 6 + "|")
    for role in options.roles:
        rows, exact = [], None
        for runtime in RUNTIMES:
            settings = ModelSettings(folder=folder, runtime=runtime)
            fetch_encoders(profile, ModelsFolder.of(settings), settings, ignore_progress)
            encoders = Encoders(profile, settings)
            score(encoders, role, [("warm", "warm up")])
            if runtime == "torch" and (call := stock(encoders, role, pairs)):
                rows.append(("stock", *timed(call)[1:], ""))
            result, wall, cpu = timed(score, encoders, role, pairs)
            exact = result if exact is None else exact
            rows.append((runtime, wall, cpu, "" if runtime == "torch" else agreement(role, result, exact)))
        for name, wall, cpu, note in rows:
            ratios = f"{rows[0][1] / wall:.2f} | {rows[0][2] / cpu:.2f}"
            print(f"| {role} | {name} | {len(pairs) / wall:.1f} | {ratios} | {note} |", flush=True)


if __name__ == "__main__":
    main()
