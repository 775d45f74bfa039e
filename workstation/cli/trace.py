"""A run's events as lines of text, for the live progress and for `show`."""

from collections.abc import Iterator

from workstation.api import types as t
from workstation.core.plain import one_line
from workstation.core.wording import count

_MARKS = {"open": "[ ]", "partial": "[~]", "answered": "[x]", "irrelevant": "[-]", "no_sources": "[?]"}


def describe(event: t.Event, *, full: bool) -> Iterator[str]:
    match event:
        case t.Started():
            yield f"Run {event.run}: depth {event.depth}, {event.model or 'no language model'}"
            if event.asked:
                yield f"Taken as: {one_line(event.question)}"
            if event.hosts:
                yield f"It may contact: {'; '.join(event.hosts)}"
        case t.Notice(text) | t.Steered(text):
            yield one_line(text)
        case t.PlanChanged(topics) if full:
            yield from plan_lines(topics)
        case t.CycleStarted(number):
            yield f"Cycle {number}"
        case t.Searched(query, hits, useful):
            words = query.text if full or not query.phrase else query.phrase
            private = " (private)" * (full and query.private)
            where = "" if event.source == "library" else f" in {event.source}"
            yield f"  {query.move}{where}: {one_line(words, None if full else 80)}{private} -> {useful} new of {hits}"
        case t.Nearest(_, evidence):
            for one in evidence:
                yield f"  nearest ({one.passage.document.name}): {one_line(one.quote, None if full else 160)}"
        case t.ApprovalAnswered(text, approved):
            yield f"  {'approved' if approved else 'refused'}: {one_line(text)}"
        case t.ClaimFound(_, claim) if full or claim.answer:
            yield f"  claim ({claim.certainty}): {one_line(claim.text, None if full else 100)}"
        case t.ConflictFound(_, conflict):
            yield f"  conflict: {' against '.join(one_line(side.statement, 40) for side in conflict.sides)}"
        case t.ModelCalled(fallback=str(why)):
            yield f"  model {event.task}: built-in logic used instead ({one_line(why).rstrip('.')})"
        case t.ModelCalled():
            yield f"  model {event.task}: {event.prompt_tokens} + {event.output_tokens} tokens, {event.seconds:.1f} s"
        case t.CycleEnded(_, summary, metrics):
            figures = ", ".join(
                f"{name} {getattr(metrics, name):.0%}" for name in ("coverage", "consensus", "confidence")
            )
            yield f"  {summary}; {figures}"
            if event.gap:
                yield f"  gap: {one_line(event.gap, None if full else 100)}"
        case t.Stopped(reason, detail):
            yield f"Stopped ({reason}): {detail}"
        case t.TablePlanned(columns, rows, new_cells):
            yield f"{count(rows, 'row')} and {count(len(columns), 'column')}: {count(new_cells, 'cell')} to ask"
        case t.RowDone(row):
            yield f"  {one_line(row.name)}: {' | '.join(one_line(cell.text, 30) for cell in row.cells)}"
        case t.Outlined(headings):
            yield "Outline"
            yield from (f"  {one_line(one)}" for one in headings)


def request_line(request: t.Exchange) -> str:
    body = f" with {request.body}" if request.body else ""
    outcome = request.outcome if request.sent else f"not sent: {request.outcome}"
    return one_line(f"{request.at} {request.source}: {request.method} {request.url}{body} -> {outcome}")


def plan_lines(topics: tuple[t.Topic, ...], parent: str | None = None, depth: int = 1) -> Iterator[str]:
    for topic in topics:
        if topic.parent == parent:
            answer = f" = {one_line(topic.answer, 60)}" if topic.answer else ""
            yield f"{'  ' * depth}{_MARKS[topic.status]} {topic.operation}: {one_line(topic.text)}{answer}"
            yield from plan_lines(topics, topic.id, depth + 1)
