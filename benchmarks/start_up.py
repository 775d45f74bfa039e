"""How long commands take from a cold start, against the imports that any program of this kind must pay for.

    python benchmarks/start_up.py [FOLDER "a query"]

Each is a process of its own, on a temporary home that holds FOLDER (by default, examples/) and one run. They take
turns, and the medians are compared.
"""

import argparse
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from processes import WORKSTATION, Cost, measure

LIGHT_ROUNDS = 15
HEAVY_ROUNDS = 3


def compare(baseline: str, commands: Mapping[str, Sequence[str]], rounds: int, home: Path) -> None:
    lines = {baseline: (sys.executable, "-c", baseline)} | {
        name: (*WORKSTATION, *words) for name, words in commands.items()
    }
    costs: dict[str, list[Cost]] = {name: [] for name in lines}
    # The first round writes the bytecode, as installing does.
    for _ in range(rounds + 1):
        for name, line in lines.items():
            costs[name].append(measure(*line, home=home, memory=False))
    seconds = {name: median(cost.seconds for cost in some[1:]) for name, some in costs.items()}
    cpu = {name: sum(cost.cpu_seconds for cost in some[1:]) for name, some in costs.items()}
    print(f"{baseline}: {seconds[baseline]:.3f} s")
    for name in commands:
        ratios = f"{seconds[name] / seconds[baseline]:.2f} times as long, {cpu[name] / cpu[baseline]:.2f} times the CPU"
        print(f"  {name}: {seconds[name]:.3f} s, {ratios}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[1] / "examples")
    parser.add_argument("query", nargs="?", default="Who maintains the vault?")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        measure(*WORKSTATION, "add", arguments.folder, home=home, memory=False)
        measure(*WORKSTATION, "ask", "--no-llm", "--depth", "quick", arguments.query, home=home, memory=False)
        light = {name: [name] for name in ("--help", "status", "runs")}
        compare("import typer, rich.console", light, LIGHT_ROUNDS, home)
        compare("import sentence_transformers", {"search": ["search", arguments.query]}, HEAVY_ROUNDS, home)


if __name__ == "__main__":
    main()
