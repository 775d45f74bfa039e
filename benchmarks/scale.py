"""How a library's costs grow with its size. It makes its own data, in WORK, and reuses what it finds there.

    python benchmarks/scale.py sync WORK      a sync of 10,000 unchanged files, against a bare walk and start-up
    python benchmarks/scale.py parse WORK     peak memory of `add --no-vectors` at 20,000 and 200,000 passages
    python benchmarks/scale.py search WORK    a search at those two sizes

The text is drawn from a Zipf distribution of made-up words. The stored vectors are synthetic; the query's embedding
and the reranker are real.
"""

import argparse
import json
import os
import statistics
import time
import zlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from processes import WORKSTATION, measure

from workstation.api import Workstation
from workstation.api.library import Libraries
from workstation.api.models import Models
from workstation.core.settings.load import load_settings
from workstation.store.runs import RunStore

VOCABULARY = 50_000
PASSAGES_A_FILE = 100
WORDS_A_PASSAGE = 60
LATENT_DIMENSIONS = 24
"""Real embeddings lie near a space of few dimensions. In 384 independent ones nothing would be near anything."""


@cache
def vocabulary() -> tuple[Any, Any]:
    syllables = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aiou"]
    words = ["".join(syllables[n // 48**place % 48] for place in range(3)) for n in range(VOCABULARY)]
    shares = np.cumsum(1 / np.arange(1, VOCABULARY + 1))
    return np.array(words), shares / shares[-1]


def sentence(chance: np.random.Generator, length: int) -> str:
    words, shares = vocabulary()
    return " ".join(words[np.searchsorted(shares, chance.random(length))]).capitalize() + "."


def make_folder(folder: Path, files: int, passages: int) -> Path:
    chance = np.random.default_rng(files)
    for number in range(0 if folder.exists() else files):
        path = folder / f"box{number // 100}" / f"note{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        bodies = (" ".join(sentence(chance, 15) for _ in range(WORDS_A_PASSAGE // 15)) for _ in range(passages))
        path.write_text(f"# Note {number}\n\n" + "".join(f"## Part {n}\n\n{body}\n\n" for n, body in enumerate(bodies)))
        os.utime(path, (1.7e9, 1.7e9))
    return folder


def give_vectors(home: Path) -> None:
    settings = load_settings(home)
    real = Models(settings, home).encoders
    basis = np.random.default_rng(0).normal(size=(LATENT_DIMENSIONS, real.embed(["width"]).shape[1]))

    def embed(texts: Sequence[str]) -> Any:
        chance = np.random.default_rng(zlib.crc32(texts[0].encode()))
        vectors = chance.normal(size=(len(texts), LATENT_DIMENSIONS)) @ basis
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    models: Any = SimpleNamespace(encoders=SimpleNamespace(embedder_id=real.embedder_id, embed=embed))
    with closing(Libraries(settings, home, models, RunStore(home / "runs.sqlite3"))) as libraries:
        libraries.sync(vectors=True)


def bare_walk(folder: Path) -> float:
    start = time.perf_counter()
    for parent, _, names in os.walk(folder):
        for name in names:
            os.stat(os.path.join(parent, name))
    return time.perf_counter() - start


def sync(work: Path, files: int = 10_000, repeats: int = 9) -> None:
    folder, home = make_folder(work / "files", files, 1), work / "files-home"
    measure(*WORKSTATION, "add", "--no-vectors", folder, home=home)
    give_vectors(home)
    times = defaultdict(list)
    for _ in range(repeats):
        times["walk"].append(bare_walk(folder))
        times["start-up"].append(measure(*WORKSTATION, "--help", home=home, memory=False).seconds)
        cost = measure(*WORKSTATION, "sync", "--json", home=home, memory=False)
        assert json.loads(cost.output)["unchanged"] == files
        times["sync"].append(cost.seconds)
    walk, start_up, synced = (statistics.median(times[name]) for name in ("walk", "start-up", "sync"))
    print(f"sync of {files:,} unchanged files {synced:.2f} s; walk {walk:.2f} s; start-up (--help) {start_up:.2f} s")
    print(f"{synced / (walk + start_up):.2f} times the walk and start-up (medians of {repeats})")


def parse(work: Path, sizes: Sequence[int]) -> list[Path]:
    homes = [work / f"home{size}" for size in sizes]
    for size, home in zip(sizes, homes, strict=True):
        folder = make_folder(work / f"passages{size}", size // PASSAGES_A_FILE, PASSAGES_A_FILE)
        cost = measure(*WORKSTATION, "add", "--no-vectors", "--json", folder, home=home)
        if json.loads(cost.output)["added"]:
            print(f"add --no-vectors, {size:,} passages: {cost}", flush=True)
    return homes


def search(work: Path, sizes: Sequence[int], queries: int = 20, commands: int = 3) -> None:
    homes = parse(work, sizes)
    for home in homes:
        give_vectors(home)
    chance = np.random.default_rng(1)
    times: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    memory = {}
    for _ in range(commands):
        query = sentence(chance, 8)
        for home in homes:
            cost = measure(*WORKSTATION, "search", query, home=home)
            times["the search command"][home].append(cost.seconds)
            memory[home] = cost.megabytes
    with ExitStack() as stack:
        opened = {home: stack.enter_context(closing(Workstation(home=home))).library for home in homes}
        for libraries in opened.values():
            libraries.search("warm up")
        for _ in range(queries):
            query = sentence(chance, 8)
            for name, rerank in (("a whole search, models loaded", True), ("the same without reranking", False)):
                for home, libraries in opened.items():
                    start = time.perf_counter()
                    libraries.search(query, rerank=rerank)
                    times[name][home].append(time.perf_counter() - start)
    for name, by_home in times.items():
        small, large = (statistics.median(by_home[home]) for home in homes)
        print(f"{name}: {small:.3f} s at {sizes[0]:,}, {large:.3f} s at {sizes[1]:,}; {large / small:.2f} times")
    print("peak memory of the command:", " and ".join(f"{memory[home]:.0f} MB" for home in homes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["sync", "parse", "search"])
    parser.add_argument("work", type=Path)
    parser.add_argument("--passages", type=int, nargs=2, default=[20_000, 200_000])
    arguments = parser.parse_args()
    if arguments.what == "sync":
        sync(arguments.work)
    else:
        {"parse": parse, "search": search}[arguments.what](arguments.work, arguments.passages)


if __name__ == "__main__":
    main()
