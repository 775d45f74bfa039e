"""The command palette. Every binding with a tooltip is a command, so keys, help and palette cannot drift apart."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.dom import DOMNode

from workstation.tui.widgets.keys import key_name


def explained(kind: type[DOMNode]) -> list[Binding]:
    ours = (base for base in kind.__mro__ if not base.__module__.startswith("textual."))
    declared = (one for base in ours for one in vars(base).get("BINDINGS", ()))
    return [one for one in declared if isinstance(one, Binding) and one.tooltip]


def commands(app: App[None], nodes: Iterable[DOMNode]) -> Iterator[SystemCommand]:
    for node in nodes:
        for binding in explained(type(node)):
            if binding.action != "command_palette" and node.check_action(binding.action.partition("(")[0], ()):
                key = app.get_key_display(binding.with_key(binding.key.split(",")[0], binding.key_display))
                run = partial(app.run_action, binding.action, node)
                yield SystemCommand(f"{binding.description}  ({key_name(key)})", binding.tooltip, run)
