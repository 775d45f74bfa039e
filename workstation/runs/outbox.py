"""Holds events until the loop can yield them."""

from collections import deque
from collections.abc import Iterator

from workstation.runs.events import Event, Notice


class Outbox:
    def __init__(self) -> None:
        self.notices: list[str] = []
        """All so far, for the report."""
        self._events: deque[Event] = deque()

    def emit(self, event: Event) -> None:
        """A notice is told once."""
        if not isinstance(event, Notice) or event.text not in self.notices:
            self.notices += [event.text] if isinstance(event, Notice) else []
            self._events.append(event)

    def notice(self, text: str) -> None:
        self.emit(Notice(text))

    def drain(self) -> Iterator[Event]:
        while self._events:
            yield self._events.popleft()
