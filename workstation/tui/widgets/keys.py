"""The footer: the keys that work now, as many as fit, each of which can be clicked.

Textual's own footer mounts a widget for each key whenever the focus moves, which is felt during a run, and in a narrow
window it cuts off the help key.
"""

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from workstation.tui.text import KEY, joined, line


class KeyBar(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; padding: 0 1; background: $panel; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        active = {one.binding.description: one for one in reversed(self.screen.active_bindings.values())}
        shown = [one for one in reversed(active.values()) if one.binding.show and one.enabled]
        own = [self._key(one.binding) for one in shown if one.node is not self.app]
        general = {one.binding.action: self._key(one.binding) for one in shown if one.node is self.app}
        order = [general[name] for name in ("question", "command_palette", "quit", "help") if name in general]
        width = self.size.width
        while True:
            left, right = joined(*own, by="  "), joined(*order, by="  ")
            spare = width - left.cell_length - right.cell_length
            if spare >= 2 or not own:
                return left + " " * max(spare, 0) + right
            order.pop(0) if len(order) > 1 else own.pop()

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)

    def _key(self, binding: Binding) -> Content:
        key = joined(line(key_name(self.app.get_key_display(binding)), KEY), line(binding.description))
        return key.stylize(Style.from_meta({"key": binding.key}))


def key_name(display: str) -> str:
    return display.upper() if display[:1] == "f" and display[1:].isdigit() else display
