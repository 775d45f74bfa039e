"""The numbers that Word prints before list items and clauses. The file stores only the rule."""

import re

from ingest.blocks import bullet
from ingest.formats.package import Element, attribute

_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def setting(element: Element, path: str, default: str = "") -> str:
    """The value of a descendant such as `pPr/pStyle`."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/"))) if element is not None else None
    return attribute(found, "val", default)


class Numbering:
    def __init__(self, root: Element) -> None:
        self._rules = {
            attribute(rule, "abstractNumId"): {
                int(attribute(level, "ilvl", "0")): level for level in rule.iter("{*}lvl")
            }
            for rule in root.iter("{*}abstractNum")
        }
        # A list style's rule only points to the style. Another rule, which names that style too, has the levels.
        rules = [(attribute(rule, "abstractNumId"), rule) for rule in root.iter("{*}abstractNum")]
        by_style = {style: name for name, rule in rules if (style := setting(rule, "styleLink"))}
        self._linked = {name: by_style.get(setting(rule, "numStyleLink"), name) for name, rule in rules}
        self._lists = {attribute(entry, "numId"): entry for entry in root.iter("{*}num")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int, is_nested: bool = False) -> str:
        """Lists that share a rule count on from each other, unless one says where it starts."""
        entry = self._lists.get(list_id)
        rule = self._linked.get(setting(entry, "abstractNumId"), "")
        levels = self._rules.get(rule, {})
        if entry is None or depth not in levels or setting(levels[depth], "numFmt") == "none":
            return ""
        if setting(levels[depth], "numFmt") == "bullet":
            return bullet(depth > 0 or is_nested)
        counts = self._counts.setdefault(rule, {})
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            for override in entry.iter("{*}lvlOverride"):
                if (start := setting(override, "startOverride")) and int(attribute(override, "ilvl", "0")) == depth:
                    counts[depth] = int(start) - 1
        counts[depth] = counts.get(depth, int(setting(levels[depth], "start", "1")) - 1) + 1
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]

        def spell(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            count = counts.get(level, int(setting(levels.get(level), "start", "1")))
            return _spell(count, setting(levels.get(level), "numFmt"))

        return re.sub(r"%(\d)", spell, setting(levels[depth], "lvlText")) + " "


def _spell(count: int, style: str) -> str:
    text = str(count)
    if style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < count < 400:
        text = ""
        for value, letters in _ROMAN:
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
