"""Makes `home-COMMIT.tar.gz`. Run it in a checkout of the release to be pinned: `python -m tests.released.make FOLDER`.

The documents are written to FOLDER and removed again, so the tests meet a library whose disk is not mounted.
"""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.research.ferry import FILES
from workstation.api import Workstation
from workstation.api.types import CycleEnded, PlanProposed, Steering
from workstation.core.errors import Cancelled

CONFIG = """format = 1

[research]
gap_weight = 0.5
synonyms = [["boat", "ferry"]]

[evidence]
min_strength = 0.42
min_conflict = 0.36
max_pairs = 8
"""


def cut_off(station, question, **options):
    steering = Steering()
    with suppress(Cancelled):
        for event in station.stream(question, steering=steering, **options):
            if isinstance(event, CycleEnded):
                steering.abandon()


def fill(home, folder):
    (home / "config.toml").write_text(CONFIG)
    with Workstation(home, llm=False) as station:
        station.add(folder)
        station.research("How many passengers were evacuated from the Fulmar?")
        station.research("Give an overview of passenger safety on the ferries.")
        cut_off(station, "Where was the founder of Dunmore Marine born?")
        (note := folder.parent / "kiosk.md").write_text("# Kiosk\n\nThe ticket kiosk was painted by Mara Quill.\n")
        cut_off(station, "Who painted the ticket kiosk?", documents=[note])
        note.unlink()
        steering = Steering(review_plan=True)
        for event in station.stream("Where was the founder of Achill Yards born?", steering=steering):
            if isinstance(event, PlanProposed):
                steering.add_topic("How many passengers does the Fulmar carry?")
                steering.favour_topic("t1")
                steering.go_on()


def main():
    folder = Path(sys.argv[1]).absolute()
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    commit = subprocess.check_output(["git", "rev-parse", "--short=7", "HEAD"], text=True).strip()
    with tempfile.TemporaryDirectory() as home:
        fill(Path(home), folder)
        with tarfile.open(Path(__file__).with_name(f"home-{commit}.tar.gz"), "w:gz") as archive:
            archive.add(home, ".")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
