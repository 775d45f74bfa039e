"""Commands to a running loop, from any thread."""

import threading
from collections import deque
from dataclasses import dataclass
from typing import Literal

Action = Literal["add", "edit", "drop", "favour", "like", "exclude", "deeper"]


@dataclass(frozen=True, slots=True)
class Command:
    action: Action
    target: str = ""
    """A topic's id, or a document's."""
    text: str = ""


class Steering:
    """The user's hand on one run. The loop takes the commands before each cycle, and pauses between searches."""

    def __init__(self, *, review_plan: bool = False, asks_approval: bool = False) -> None:
        self.asks_approval = asks_approval
        """Whether someone will answer `ApprovalNeeded`. If not, every such query is refused."""
        self.approvals: dict[str, bool] = {}
        self.review_plan = review_plan
        """Whether the run waits, after `PlanProposed`, for `go_on`."""
        self.stopping = threading.Event()
        """Set once the run should end. It also cancels a call to the model."""
        self.abandoned = False
        self._running = threading.Event()
        self._running.set()
        self._commands: deque[Command] = deque()

    def add_topic(self, text: str) -> None:
        self._commands.append(Command("add", text=text))

    def edit_topic(self, topic_id: str, text: str) -> None:
        self._commands.append(Command("edit", topic_id, text))

    def drop_topic(self, topic_id: str) -> None:
        self._commands.append(Command("drop", topic_id))

    def favour_topic(self, topic_id: str) -> None:
        self._commands.append(Command("favour", topic_id))

    def like_source(self, document_id: str) -> None:
        self._commands.append(Command("like", document_id))

    def exclude_source(self, document_id: str) -> None:
        self._commands.append(Command("exclude", document_id))

    def go_deeper(self) -> None:
        self._commands.append(Command("deeper"))

    def approve(self, query: str) -> None:
        """Lets exactly this text go to the run's outside sources."""
        self.approvals[query] = True

    def refuse(self, query: str) -> None:
        self.approvals[query] = False

    def pause(self) -> None:
        self._running.clear()

    def go_on(self) -> None:
        """Approves the plan, or ends a pause."""
        self._running.set()

    def wrap_up(self) -> None:
        """Stops searching, and writes the report from what there is."""
        self.stopping.set()

    def abandon(self) -> None:
        """Leaves without a report. The run stays stored, and can be resumed."""
        self.abandoned = True
        self.stopping.set()

    @property
    def paused(self) -> bool:
        return not self._running.is_set() and not self.stopping.is_set()

    def wait(self, seconds: float) -> None:
        self._running.wait(seconds)

    def take(self) -> list[Command]:
        return [self._commands.popleft() for _ in range(len(self._commands))]
