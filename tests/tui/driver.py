"""Uses the app as a person does: by keys and clicks, and by what is on the screen."""

import asyncio
import queue
import time

from workstation.api.types import Finished
from workstation.core.errors import Cancelled

PATIENCE = 90


class Script:
    """Stands in for `Workstation.stream`. A run yields, or raises, what the test feeds it."""

    def __init__(self):
        self.calls = []

    def __call__(self, question, **options):
        self.queue = events = queue.SimpleQueue()
        self.calls.append({"question": question, **options})
        while not options["steering"].abandoned:
            try:
                event = events.get(timeout=0.02)
            except queue.Empty:
                continue
            if isinstance(event, Exception):
                raise event
            yield event
            if isinstance(event, Finished):
                return
        raise Cancelled("Left.")

    @property
    def steering(self):
        return self.calls[-1]["steering"]

    def commands(self):
        return [(one.action, one.target, one.text) for one in self.steering.take()]


class User:
    def __init__(self, pilot, script):
        self.pilot, self.app, self.desk, self.script = pilot, pilot.app, pilot.app.desk, script

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def toasts(self):
        return [one.message for one in self.app._notifications]

    @property
    def dialog(self):
        return type(self.app.screen).__name__ if len(self.app.screen_stack) > 1 else None

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"It never happened.\n{self.screen}"
            await asyncio.sleep(0.02)
        await self.pilot.pause()

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.pilot.pause()

    async def enter(self, text):
        """Replaces what is in the box that has the focus, and submits it."""
        self.app.focused.value = str(text)
        await self.press("enter")

    async def click(self, text, times=1):
        await self.sees(text)
        y, found = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(found.index(text) + len(text) // 2, y), times=times)
        await self.pilot.pause()

    async def ask(self, question, events=()):
        earlier, calls = self.desk.live, len(self.script.calls) if self.script else 0
        await self.press("ctrl+l")
        await self.enter(question)
        await self.until(lambda: self.desk.live is not earlier)
        if self.script:
            await self.until(lambda: len(self.script.calls) > calls)
            await self.feed(*events)

    async def feed(self, *events):
        state = self.desk.live
        revision = state.revision + len(events)
        for event in events:
            self.script.queue.put(event)
        await self.until(lambda: state.revision >= revision)

    async def report(self):
        await self.until(lambda: not self.desk.running)
        assert self.desk.live.run, self.desk.live.error
        return self.desk.live.run
