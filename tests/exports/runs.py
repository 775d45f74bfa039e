"""Finished runs, made by hand, so that the exports are tested with no model."""

from pathlib import Path

from ingest.document import Metadata, Place
from workstation.core.claims import Claim, Evidence
from workstation.core.documents import Document, Passage
from workstation.runs.budget import Usage
from workstation.runs.metrics import Metrics
from workstation.runs.result import Line, Run, Section, Source

FOLDER = Path(__file__).parent / "shelf"
SEVEN = "The cut lasted seven hours."
ELEVEN = "The logger was dark for eleven hours."


def document(name, title="", url=None, **meta):
    about = Metadata(title or name, Path(name).suffix[1:], **meta)
    return Document(name, "0" * 64, about, None if url else str(FOLDER / name), url)


def quoted(source, text, **place):
    return Evidence(Passage(source, 0, len(text), text, Place(**place)), 0, len(text))


def run_of(sections, claims=(), question="How long was the power cut?"):
    evidence = [one for section in sections for line in section.lines for one in line.evidence]
    places = {(one.passage.document, one.passage.place.page): one.passage.place for one in evidence}
    sources = tuple(Source(n, *key, str(place), True) for n, (key, place) in enumerate(places.items(), 1))
    rest = "targets_met", Metrics(), (), tuple(claims), (), sources, Usage(), "2025-03-01T10:00:00"
    return Run("250301-abc", question, "answered", "seven hours", "", tuple(sections), *rest)


def power_cut():
    """Two sources that disagree, and two rows of one table."""
    about = {"authors": ("Müller, Jörg", "Smith and Sons"), "date": "2025-02-09", "date_source": "reference"}
    report = document("power cut.pdf", "R&D at 50%: the cut", citation_key="Mueller:2025", **about)
    seven, eleven = quoted(report, SEVEN, page=3), quoted(document("logger.eml", "Sunday's logger"), ELEVEN, line=5)
    rows = "Day: Sunday | Loss: 12\nDay: Monday | Loss: 30"
    table = Passage(document("losses.csv"), 100, 100 + len(rows), rows, Place(row=2), "table")
    sunday, monday = Evidence(table, 100, 122), Evidence(table, 123, table.end)
    losses = Line("12 trays", (sunday,), "Sunday"), Line("30 trays", (monday,), "Monday")
    sections = (
        Section("Answer", (Line("", (seven, eleven), "seven hours", note="disputed"),), "paragraphs"),
        Section("Findings", (Line(SEVEN, (seven,), quoted=True), Line(ELEVEN, (eleven,), quoted=True))),
        Section("Losses", losses, "table", ("Day", "Loss")),
    )
    against = Evidence(eleven.passage, eleven.start, eleven.end, "contradicts")
    return run_of(sections, [Claim(SEVEN, (seven, against)), Claim("Monday lost 30 trays.", (monday,))])


def side_by_side():
    seven, eleven = quoted(document("report.md"), SEVEN), quoted(document("logger.eml"), ELEVEN)
    cells = (
        *(Line("seven", (seven,), "Length"), Line("eleven", (eleven,), "Length")),
        *(Line("storm", (seven,), "Cause"), Line("Not stated", label="Cause")),
    )
    answer = Section("Answer", (Line(SEVEN, (seven,)), Line(ELEVEN, (eleven,))), "prose")
    return run_of([answer, Section("Side by side", cells, "table", ("", "Report", "Logger"))])


def markup(address):
    """What a document may hold that means something in HTML, Markdown, TeX, BibTeX or Word's XML."""
    return [
        "</title><script>document.title = 'ran'</script>",
        f'"><img src="{address}/a.png" onerror="document.title = \'ran\'">',
        f"![chart]({address}/b.png) ![[Private note]] [x](javascript:void(0))",
        f"<style>@import url({address}/c.css);</style><iframe src={address}/d></iframe>",
        r"\input{secret} $\alpha$ `b`{=latex} ^^5cinput 100% @smith [^1] a | b",
        "}, title = {Other}} @misc{other,",
        '</w:t></w:r><w:fldSimple w:instr="INCLUDETEXT x"/> &amp; ]]>',
        "$",
    ]


def full_of(texts):
    """Each text in every place that a document can fill."""
    lines, claims = [], []
    for number, text in enumerate(texts):
        url = (None, f"https://example.test/{text}", f"javascript:{text}")[number % 3]
        source = document(f"{number}.html", text, url, authors=(text,), doi=text, citation_key=text)
        evidence = quoted(source, text, headings=(text,))
        lines.append(Line(text, (evidence,), text, quoted=bool(number % 2), note=text))
        claims.append(Claim(text, (evidence,)))
    styles = ("paragraphs", "bullets", "table")
    sections = [Section(text, tuple(lines), style, (text, text)) for text, style in zip(texts, styles, strict=False)]
    return run_of(sections, claims, texts[0])
