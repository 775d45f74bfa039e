"""A run's plan, queries, claims and sources, as rows."""

from collections import Counter
from collections.abc import Iterator

from textual.content import Content

from workstation.api import types as t
from workstation.core.wording import count
from workstation.tui.run_state import RunState
from workstation.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, joined, line
from workstation.tui.widgets.evidence import Statement, cites, conflict_rows, fold_mark, unfolded_rows
from workstation.tui.widgets.rows import Cell, Row, fixed, note, row

TOPIC_MARKS = {
    "open": ("○", "", "open"),
    "partial": ("◐", WARN, "partly answered"),
    "answered": ("✓", GOOD, "answered"),
    "no_sources": ("∅", WARN, "without sources"),
    "irrelevant": ("✗", MUTED, "dropped"),
}
_CERTAINTY = {"high": ("●●●", GOOD), "medium": ("●●○", ACCENT), "low": ("●○○", WARN)}
_AUTHORS = {"user": "yours", "model": "from the model", "evidence": "from the evidence"}
# Laying out more rows than this on every event would be felt at the keyboard. The stored trace has them all.
MOST_QUERIES = 250


def plan_rows(state: RunState) -> list[Row]:
    children: dict[str | None, list[t.Topic]] = {}
    for topic in state.topics:
        children.setdefault(topic.parent, []).append(topic)

    def branch(topic: t.Topic, guide: str, below: str) -> Iterator[Row]:
        mark, colour, _ = TOPIC_MARKS[topic.status]
        lead = Content.assemble((guide, MUTED), (mark, colour))
        yield row(topic.id, Cell(lead, lead.cell_length), _topic(state, topic), value=topic)
        for child in (own := children.get(topic.id, [])):
            last = child is own[-1]
            yield from branch(child, below + ("└ " if last else "├ "), below + ("  " if last else "│ "))

    rows = [one for root in children.get(None, []) for one in branch(root, "", "")]
    return rows or [row("question", fixed("○"), line(state.question, "bold", 300))]


def _topic(state: RunState, topic: t.Topic) -> Content:
    dropped = topic.status == "irrelevant"
    style = f"strike {MUTED}" if dropped else "bold" if topic.parent is None else ""
    facts = [TOPIC_MARKS[topic.status][2]] * (topic.status in ("no_sources", "irrelevant"))
    facts += [_AUTHORS[topic.author]] if topic.parent and topic.author in _AUTHORS else []
    return joined(
        line("★", WARN) if topic.favoured else None,
        line(_own_words(state, topic), style, 300),
        line(f"→ {topic.answer}", f"bold {GOOD}", 80) if topic.answer and not dropped else None,
        line(f"({', '.join(facts)})", MUTED) if facts else None,
        line("◂ searching", ACCENT) if topic.id in state.in_hand and not state.paused else None,
    )


def _own_words(state: RunState, topic: t.Topic) -> str:
    """A survey's topics all begin with its subject, which the line above has already said."""
    subject, colon, rest = topic.text.rpartition(": ")
    parent = next((one.text for one in state.topics if one.id == topic.parent), "")
    return rest if colon and rest and subject.casefold() in parent.casefold() else topic.text


def query_rows(state: RunState, *, detail: bool) -> list[Row]:
    """Without `detail`, only the newest cycle shows its queries."""
    rows, cycle = [], 0
    summaries = {one.number: one.summary for one in state.cycles}
    for n, event in enumerate(state.log):
        cells: tuple[Content | Cell, ...] = ()
        in_full = detail or cycle == state.cycle
        match event:
            case t.CycleStarted(cycle):
                cells = (joined(line(f"Cycle {cycle}", "bold"), line(summaries.get(cycle, ""), MUTED), by=" · "),)
            case t.Searched(query, hits, useful) if in_full:
                where = None if event.source == "library" else line(f"{event.source}:", WARN)
                words = (f"“{query.phrase}” {query.text}" if detail else query.phrase) if query.phrase else query.text
                found = Content.styled(f"{useful} new of {hits}".rjust(12), GOOD if useful else MUTED)
                cells = fixed(f" {query.move}", ACCENT, 12), joined(where, line(words, limit=200)), Cell(found, 12)
            case t.ModelCalled(fallback=str(why)):
                cells = fixed(" model", WARN, 12), line(f"{event.task}: the built-in logic stood in. {why}", MUTED, 200)
            case t.ModelCalled() if in_full:
                cost = f"{event.task}: {event.prompt_tokens} + {event.output_tokens} tokens, {event.seconds:.1f} s"
                cells = fixed(" model", MUTED, 12), line(cost, MUTED)
            case t.Steered(text):
                cells = fixed(" you", WARN, 12), line(text, limit=200)
            case t.ApprovalAnswered(text, approved):
                cells = fixed(" you", WARN, 12), line(f"{'Let out' if approved else 'Kept here'}: {text}", limit=200)
            case t.Notice(text):
                cells = fixed("▲", WARN), line(text, MUTED, 400)
        if cells:
            rows.append(row(str(n), *cells, value=event))
    return rows[-MOST_QUERIES:] or [note("None yet.")]


def claim_rows(state: RunState, unfolded: set[str]) -> list[Row]:
    rows: list[Row] = []
    for n, found in enumerate(state.findings):
        key = f"claim {n}"
        if isinstance(found, t.Conflict):
            rows += conflict_rows(state, key, found)
            continue
        evidence = tuple(one for one in found.evidence if state.ratings.get(one.passage.document.id) != "excluded")
        if not evidence:
            continue
        facts = [count(found.origins, "origin")] * (found.origins > 1) + ["outdated"] * found.outdated
        text = joined(
            line(found.text, limit=300),
            cites(state, [one for one in evidence[:2] if one.stance == "supports"]),
            line(", ".join(facts + ["inferred"] * bool(found.steps)), MUTED),
        )
        value = Statement(found.text, evidence, key)
        rows.append(row(key, fold_mark(key, unfolded), fixed(*_CERTAINTY[found.certainty]), text, value=value))
        if key in unfolded:
            rows += unfolded_rows(state, key, evidence, found)
    if not rows and state.nearest:
        # The language model may need half a minute over these, and the person need not wait for it.
        rows.append(note("The nearest passages, which may not answer it:"))
        for n, one in enumerate(state.nearest):
            text = joined(line(f"“{one.quote}”", limit=300), line(one.passage.document.name, MUTED))
            rows.append(
                row(f"nearest {n}", fixed("≈", MUTED), text, value=Statement(one.quote, (one,), f"nearest {n}"))
            )
    return rows or [note("None yet." if state.live else "None.")]


def source_rows(state: RunState) -> list[Row]:
    claims = Counter(
        document
        for found in state.findings
        if isinstance(found, t.Claim)
        for document in {one.passage.document.id for one in found.evidence}
    )
    rows = []
    for document in sorted(state.documents.values(), key=lambda one: -claims[one.id]):
        rating, used = state.ratings.get(document.id), claims[document.id]
        mark = {"liked": ("★", WARN), "excluded": ("✗", BAD), None: ("·", MUTED)}[rating]
        name = line(document.name, f"strike {MUTED}" if rating == "excluded" else "", 120)
        facts = Content.styled((rating or (count(used, "claim") if used else "read")).rjust(10), MUTED)
        rows.append(row(document.id, fixed(*mark), name, Cell(facts, 10), value=document))
    return rows or [note("None yet.")]
