"""What the shell offers after a tab, where Typer cannot know it. With bad settings it offers nothing."""

from contextlib import suppress

from workstation.core.errors import WorkstationError
from workstation.core.plain import one_line

RUNS_OFFERED = 30


def run_names(incomplete: str) -> list[tuple[str, str]]:
    from workstation.api import Workstation

    with suppress(WorkstationError), Workstation() as workstation:
        runs = [(run.id, _hint(run.question)) for run in workstation.runs.find(limit=RUNS_OFFERED)]
        return [one for one in [("last", "the newest run"), *runs] if runs and one[0].startswith(incomplete)]
    return []


def library_names(incomplete: str) -> list[str]:
    from workstation.api import Workstation

    with suppress(WorkstationError), Workstation() as workstation:
        return [name for name in workstation.library.names() if name.startswith(incomplete)]
    return []


def _hint(question: str) -> str:
    """Only words: zsh evaluates what it is offered, and a question may be pasted from anywhere."""
    return one_line("".join(char if char.isalnum() else " " for char in question), 60)
