"""robots.txt, as RFC 9309 has it. Python's own reader knows neither wildcards nor the longest match."""

import math
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

AGENT = "workstation"
# The RFC lets a reader stop here.
LONGEST = 512 * 1024


@dataclass(frozen=True, slots=True)
class Robots:
    rules: tuple[tuple[str, bool], ...] = ()
    """Each pattern, with whether it allows."""
    delay: float = 0.0

    def allows(self, path: str) -> bool:
        """`path` includes the query."""
        path = unquote(path)
        matching = ((len(unquote(pattern)), allowed) for pattern, allowed in self.rules if _matches(pattern, path))
        return max(matching, default=(0, True))[1]


def parse_robots(data: bytes) -> Robots:
    groups: dict[str, list[tuple[str, str]]] = {}
    agents: set[str] = set()
    in_rules = False
    for line in data[:LONGEST].decode("utf-8-sig", "replace").splitlines():
        name, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if (name := name.lower()) == "user-agent":
            agents, in_rules = (set() if in_rules else agents), False
            if (agent := value.partition("/")[0].lower()) in (AGENT, "*"):
                agents.add(agent)
                groups.setdefault(agent, [])
        elif name in ("allow", "disallow", "crawl-delay"):
            # Only a rule ends a run of agents.
            in_rules = in_rules or name != "crawl-delay"
            for agent in agents:
                groups[agent].append((name, value))
    ours = groups.get(AGENT, groups.get("*", []))
    rules = tuple((value, name == "allow") for name, value in ours if value and name != "crawl-delay")
    return Robots(rules, max((_seconds(value) for name, value in ours if name == "crawl-delay"), default=0.0))


def _seconds(value: str) -> float:
    with suppress(ValueError):
        if math.isfinite(seconds := float(value)):
            return seconds
    return 0.0


def _matches(pattern: str, path: str) -> bool:
    # Split first: "%2A" is a star in a name, and no wildcard.
    first, *others = map(unquote, (pattern[:-1] if pattern.endswith("$") else pattern + "*").split("*"))
    if not others or not path.startswith(first):
        return path == first
    at = len(first)
    for piece in others[:-1]:
        if (found := path.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return path[at:].endswith(others[-1])
