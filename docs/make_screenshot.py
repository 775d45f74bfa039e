"""Makes docs/screenshot.svg from a real run on examples/, with no language model: python docs/make_screenshot.py"""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path

from workstation.api import Workstation
from workstation.tui.app import WorkstationApp

DOCS = Path(__file__).resolve().parent
QUESTION = "How long did the power cut on 9 February 2025 last?"


async def photograph(workstation: Workstation) -> str:
    app = WorkstationApp(workstation)
    async with app.run_test(size=(144, 34)) as pilot:
        while not app.desk.indexer.status:
            await pilot.pause(0.1)
        await pilot.press(*QUESTION, "enter")
        while not app.desk.live or app.desk.running:
            await pilot.pause(0.1)
        if app.desk.live.error:
            raise app.desk.live.error
        await pilot.pause(1)
        return app.export_screenshot(title="workstation")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Workstation(Path(folder, "home"), llm=False) as workstation:
        workstation.add(shutil.copytree(DOCS.parent / "examples", Path(folder, "examples")))
        # The picture should show ~/examples, not this machine's paths. The models stay where they are.
        workstation.models.encoders.warm("embedder", "reranker", "reader", "entailment")
        os.environ["HOME"] = os.environ["USERPROFILE"] = os.path.realpath(folder)
        svg = asyncio.run(photograph(workstation))
    # Whoever looks at the picture should not be made to fetch a font.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "Menlo, Consolas, DejaVu Sans Mono, monospace")
    (DOCS / "screenshot.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    main()
