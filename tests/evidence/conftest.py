"""Small libraries of plainly fictional documents, read by the real parsers and encoders."""

from datetime import date

import pytest

from workstation.api.library import Libraries
from workstation.core.claims import Assessment
from workstation.core.settings.evidence import EvidenceSettings
from workstation.core.settings.load import Settings
from workstation.evidence.succession import find_successors
from workstation.research.agenda import conclusions
from workstation.research.bench import Workbench
from workstation.research.loop import research
from workstation.store.runs import RunStore

TODAY = date(2025, 6, 1)


class Papers:
    def __init__(self, view, scorers, folder):
        self.view, self.scorers, self.folder = view, scorers, folder
        self.documents = {document.name: document for document in view.documents()}

    def text_of(self, document):
        return self.view.text(document.id)

    def passages(self, *names):
        return [passage for name in names or self.documents for passage in self.view.passages(self.documents[name].id)]

    def successors(self):
        return find_successors(list(self.documents.values()), self.view)

    def replaced(self):
        """{old file name: its direct successor's}"""
        found = self.successors().items()
        return {
            self.view.document(old).name: self.view.document(new.document_id).name if new.document_id else new.name
            for old, new in found
        }

    def bench(self, **settings):
        return Workbench(self.view, self.scorers, Settings(evidence=EvidenceSettings(**settings)), today=TODAY)

    def assess(self, question, **settings):
        """What the built-in roles make of the question."""
        events = research(bench := self.bench(**settings), question)
        while True:
            try:
                next(events)
            except StopIteration as stop:
                ((_, found),) = conclusions(bench, stop.value[0])
                return Assessment(found.claims, found.conflicts) if found else Assessment()


@pytest.fixture
def papers(tmp_path, home, real_models):
    """Call it with {file name: text}."""
    libraries = Libraries(Settings(), home, real_models, RunStore(home / "runs.db"))

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        libraries.add([tmp_path], vectors=False)
        return Papers(libraries.view(), real_models.encoders, tmp_path)

    yield make
    libraries.close()
