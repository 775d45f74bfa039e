"""Where torch comes from. `run` imports this before anything is installed, so it uses the standard library only."""

import subprocess

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
"""On Linux the usual index has only the CUDA build, which is several gigabytes."""

_OWN_SOURCES = ("index-url", "find-links", "no-index")


def pip_has_own_sources(python: str) -> bool:
    """Whether pip's files or variables say where packages come from. Then that is the only place to ask."""
    listing = subprocess.run([python, "-m", "pip", "config", "list"], capture_output=True, text=True, check=False)
    return any(line.partition("=")[0].endswith(_OWN_SOURCES) for line in listing.stdout.splitlines())
