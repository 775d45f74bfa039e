"""The ways by which anything may leave the machine, as things are set now."""

import re
from dataclasses import dataclass

from workstation.tui.desk import Desk

_HERE = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(/|$)")


@dataclass(frozen=True, slots=True)
class Way:
    short: str
    what: str


def leaving(desk: Desk) -> list[Way]:
    """For the next question, and for the run under way, which keeps the options that it began with."""
    models, ways = desk.readiness.status, []
    places = desk.workstation.sources.destinations(web=desk.web, narrowed=bool(desk.within and not desk.after))
    trusted = dict.fromkeys(place.host for place in places if place.trusted)
    hosts = (*(place.host for place in places), *(desk.running.hosts if desk.running else ()))
    if outside := ", ".join(host for host in dict.fromkeys(hosts) if host not in trusted):
        rule = "A query with anything from your documents in it is shown to you first, and goes only if you agree."
        ways.append(Way("queries", f"Queries in your own words go to: {outside}. {rule}"))
    if trusted:
        ways.append(Way("queries", f"Any query may go to these trusted sources, unasked: {', '.join(trusted)}."))
    if models.model and not models.ollama_is_local:
        ways.append(
            Way("prompts", f"Questions and sentences of your documents go to the model at {models.ollama_host}.")
        )
    if (url := desk.workstation.settings.library.chroma_url) and not _HERE.match(url):
        ways.append(Way("vectors", f"The vectors of passages and queries go to Chroma at {url}."))
    return ways
