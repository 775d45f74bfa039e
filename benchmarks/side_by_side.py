"""A table with each value of `models.parallel`, against a stand-in server that takes a fixed time for each request.

python -m benchmarks.side_by_side FOLDER QUESTION… [--delay SECONDS]
"""

import argparse
import os
import tempfile
from pathlib import Path

from tests.models.served import Served, copies
from workstation.api import Workstation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("questions", nargs="+")
    parser.add_argument("--delay", type=float, default=1.0)
    arguments = parser.parse_args()
    os.environ.pop("WORKSTATION_SCORE_CACHE", None)
    server, seconds = Served(copies, delay=arguments.delay), {}
    with tempfile.TemporaryDirectory() as home:
        for width in (1, 4, 8):
            Path(home, "config.toml").write_text(f"[models]\nparallel = {width}")
            with Workstation(home, server=server.url) as workstation:
                workstation.models.encoders.warm("entailment", "generator")
                usage = workstation.table(arguments.questions, within=arguments.folder).usage
            seconds[width] = usage.seconds
            gain = seconds[1] / usage.seconds
            print(f"{width} at once: {usage.llm_calls} calls, {usage.seconds:.1f} s, {gain:.1f} times as fast")
    server.close()


if __name__ == "__main__":
    main()
