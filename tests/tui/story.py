"""One run's events, written out, so that the screen can be tested without waiting for the loop."""

from dataclasses import replace

from ingest.document import Metadata, Place
from workstation.api import types as t

QUESTION = "How tall is the lighthouse, and who keeps it?"
LIMITS = t.Limits(10, 300, 12_000, 50, 100)
LEFT = t.Limits(8, 240, 900, 46, 98)


class Story:
    """`extra` is added to every string that could come from a document, a file name or a model."""

    def __init__(self, extra="", folder="/papers"):
        def quoted(name, title, date, before, quote, origin, page=None):
            meta = Metadata(title + extra, "pdf", ("A. Writer" + extra,), date, "text")
            document = t.Document(name, "0" * 64, meta, f"{folder}/{extra}{name}")
            text = f"{before}{extra} {quote}{extra} Nothing else changed."
            passage = t.Passage(document, 0, len(text), text, Place(page, headings=("Tower" + extra,)))
            start = text.index(quote)
            return t.Evidence(passage, start, start + len(quote + extra), origin=origin)

        self.survey = quoted("survey.pdf", "Survey", "2024-05-02", "We climbed it.", "The tower is 31 m tall.", "a", 3)
        self.guide = quoted("guide.txt", "Guide", "1998", "Do visit.", "The tower stands 28 m high.", "b")
        self.copy = quoted("copy.txt", "Guide, copied", "2001", "Reprinted.", "The tower stands 28 m high.", "b")
        self.rota = quoted("rota.txt", "Rota", "2024-01", "As of January:", "Edda Voss keeps the light.", "c")
        against = tuple(replace(one, stance="contradicts") for one in (self.guide, self.copy))
        height = t.Claim(self.survey.quote, (self.survey, *against), "31 m", agreement=1 / 3, certainty="low")
        keeper = t.Claim(self.rota.quote, (self.rota,), "Edda Voss", notes=("A note" + extra,))
        sides = t.Side("31 m" + extra, (self.survey,), 1), t.Side("28 m" + extra, (self.guide, self.copy), 1)
        conflict = t.Conflict("disagreement", sides, 0, "The survey is newer." + extra)
        self.plan = (
            t.Topic("t0", QUESTION + extra),
            t.Topic("t1", "How tall is the lighthouse?" + extra, parent="t0"),
            t.Topic("t2", "Who keeps the lighthouse?" + extra, parent="t0"),
        )
        half = (*self.plan[:1], replace(self.plan[1], status="answered", answer="31 m" + extra), self.plan[2])
        metrics = t.Metrics(0.9, 0.0, 0.55)
        evidence = self.survey, self.guide, self.copy, self.rota
        documents = tuple(one.passage.document for one in evidence)
        self.opening = [
            t.Started("run-1", QUESTION + extra, "standard", t.Metrics(0.8, 0.7, 0.75), LIMITS, None),
            t.Notice("One file could not be read." + extra),
            t.PlanChanged(self.plan),
        ]
        self.cycles = [
            t.CycleStarted(1, ("t1",)),
            t.Searched(t.Query("lighthouse height" + extra, "t1", "ask"), 14, 3, documents=documents[:3]),
            t.ModelCalled("review", fallback="It did not answer." + extra),
            t.ClaimFound("t1", height),
            t.ConflictFound("t1", conflict),
            t.PlanChanged(half),
            t.CycleEnded(1, "1 query, 1 new claim", t.Metrics(0.3, 0, 0.4), 0, "its keeper", LIMITS, LIMITS),
            t.CycleStarted(2, ("t2",)),
            t.Searched(t.Query("keeper of the light" + extra, "t2", "expand"), 9, 1, documents=documents[3:]),
            t.ClaimFound("t2", keeper),
            t.CycleEnded(2, "1 query, 1 new claim", metrics, 1, "a second origin" + extra, LIMITS, LEFT),
        ]
        side_lines = (t.Line(side.evidence[0].quote, side.evidence, f"{side.statement}:", True) for side in sides)
        sections = (
            t.Section("Answer", (t.Line("", (self.survey, self.rota), "31 m; Edda Voss" + extra),), "paragraphs"),
            t.Section(
                "Evidence" + extra, (t.Line(self.survey.quote, (self.survey,), quoted=True, note="low" + extra),)
            ),
            t.Section("Where the sources disagree", (*side_lines, t.Line(conflict.reason))),
            t.Section(
                "Keepers",
                (t.Line(self.rota.quote, (self.rota,), "Edda Voss" + extra, True),),
                "table",
                ("Item", "Evidence"),
            ),
        )
        sources = tuple(
            t.Source(n, one.passage.document, one.passage.place.page, str(one.passage.place), True)
            for n, one in enumerate(evidence, 1)
        )
        self.run = t.Run(
            "run-1", QUESTION + extra, "answered", "31 m" + extra, "## Answer\n\n31 m [1]\n" + extra, sections,
            "targets_met", metrics, half, (height, keeper), (conflict,), sources, t.Usage(2, 2, seconds=4),
        )  # fmt: skip
        self.writing = [t.Stopped("targets_met", "the targets were met"), *(t.SectionWritten("", s) for s in sections)]
        self.ending = [*self.writing, t.Finished(self.run)]
        self.whole = [*self.opening, *self.cycles, *self.ending]
