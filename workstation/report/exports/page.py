"""One HTML file that needs no other: no script, and a policy that lets it load nothing."""

import html
from collections.abc import Sequence
from importlib.resources import files

from workstation.core.claims import Evidence
from workstation.core.plain import one_line
from workstation.report.exports.citing import as_a_whole, byline, link_to, source_of
from workstation.report.markdown import describe_source
from workstation.report.quoting import quotation
from workstation.runs.result import Line, Run, Section, Source, number_of

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def render(run: Run) -> bytes:
    page = _Page(run)
    body = [*map(page.section, run.sections), page.references()]
    return whole_page(run.question, byline(run), body)


def whole_page(title: str, subtitle: str, body: Sequence[str], more_style: str = "") -> bytes:
    style = files("workstation.report.exports").joinpath("page.css").read_text(encoding="utf-8") + more_style
    head = (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta http-equiv="x-dns-prefetch-control" content="off">\n<meta name="referrer" content="no-referrer">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(title, 120)}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>",
        f'<h1 dir="auto">{_text(title)}</h1>\n<p class="byline">{_text(subtitle)}</p>',
    )
    return "\n".join((*head, *filter(None, body), "</main>\n</body>\n</html>\n")).encode()


class _Page:
    """Collects the quotations that are cited, so that the references can list them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._quoted: dict[tuple[int, str], tuple[str, Evidence]] = {}

    def section(self, section: Section) -> str:
        if section.style == "table":
            head = "".join(f'<th scope="col">{_text(column)}</th>' for column in section.columns)
            rows = "\n".join(map(self._row, section.rows))
            style = "wide" if len(section.columns) > 2 else "list"
            body = f'<table class="{style}">\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}\n</tbody>\n</table>'
        elif section.style == "prose":
            body = f"<p>{' '.join(map(self._line, section.lines))}</p>"
        elif section.style == "bullets":
            body = "<ul>\n" + "".join(f"<li>{self._line(line)}</li>\n" for line in section.lines) + "</ul>"
        else:
            body = "\n".join(f"<p>{self._line(line)}</p>" for line in section.lines)
        return f"<section>\n<h2>{_text(section.title)}</h2>\n{body}\n</section>"

    def references(self) -> str:
        entries = []
        for source in map(as_a_whole, self._run.sources):
            quotes = [
                f'<blockquote id="{anchor}" dir="auto">“{_text(words)}”{self._place(one, source)}</blockquote>\n'
                for (n, words), (anchor, one) in self._quoted.items()
                if n == source.n
            ]
            if quotes:
                entry = f'<p><span class="n">[{source.n}]</span> {_reference(source)}</p>\n{"".join(quotes)}'
                entries.append(f'<li id="s{source.n}">{entry}</li>\n')
        listed = f'<ul class="references">\n{"".join(entries)}</ul>'
        return f"<section>\n<h2>References</h2>\n{listed}\n</section>" if entries else ""

    def _row(self, lines: Sequence[Line]) -> str:
        cells = "".join(f"<td>{self._line(line, labelled=False)}</td>" for line in lines)
        return f'<tr><th scope="row">{_text(lines[0].label)}</th>{cells}</tr>'

    def _place(self, evidence: Evidence, source: Source) -> str:
        place = str(evidence.place)
        return f' <span class="note">{_text(place)}</span>' if place not in ("", source.place) else ""

    def _line(self, line: Line, *, labelled: bool = True) -> str:
        by_source: dict[int, list[Evidence]] = {}
        for evidence in line.evidence:
            by_source.setdefault(number_of(self._run.sources, evidence), []).append(evidence)
        parts = (
            f"<strong>{_text(line.label)}</strong>" if labelled and line.label else "",
            line.text and (f"“<bdi>{_text(line.text)}</bdi>”" if line.quoted else _text(line.text)),
            *(map(self._citation, by_source.values())),
            line.note and f'<span class="note">({_text(line.note)})</span>',
        )
        return " ".join(filter(None, parts))

    def _citation(self, evidence: Sequence[Evidence]) -> str:
        """All of `evidence` is from one source."""
        source = source_of(self._run, evidence[0])
        quotes = {one_line(quotation(one)): one for one in evidence}
        anchors = [
            self._quoted.setdefault((source.n, words), (f"q{len(self._quoted) + 1}", one))[0]
            for words, one in quotes.items()
        ]
        card = "".join(f'<span class="quote" dir="auto">“{_text(words)}”</span>' for words in quotes)
        return (
            f'<span class="cite"><a href="#{anchors[0]}" class="n" aria-label="Source {source.n}">[{source.n}]</a>'
            f'<span class="card" role="note">{card}{_reference(source)}</span></span>'
        )


def _reference(source: Source) -> str:
    link, label = link_to(source), f"Open page {source.page}" if source.page else "Open"
    opener = f' <a class="open" href="{html.escape(link)}">{label}</a>' if link else ""
    return _text(describe_source(source)) + opener


def _text(text: str, limit: int | None = None) -> str:
    return html.escape(one_line(text, limit))
