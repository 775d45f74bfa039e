"""What a run works with: its shelf, models, budget and journal. What it knows is in the `State`."""

import math
from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field, replace
from datetime import date
from functools import cache

from workstation.core.claims import Evidence, Successor
from workstation.core.documents import Document, Passage
from workstation.core.scorers import LanguageModel, Scorers
from workstation.core.settings.load import Settings
from workstation.evidence.context import Context
from workstation.evidence.succession import find_successors
from workstation.evidence.timeline import is_versioned
from workstation.research.narrowing import sentences_of
from workstation.research.scope import is_title_of
from workstation.research.vectors import Compass
from workstation.roles.built_in.revisions import Revision
from workstation.roles.prompted.calls import Caller
from workstation.roles.protocols import Step
from workstation.roles.team import team_for
from workstation.runs.budget import Budget, limits_for
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox
from workstation.runs.steering import Steering
from workstation.sources.shelf import Shelf
from workstation.text.questions import Question, parse_question
from workstation.text.sentences import Sentence
from workstation.text.words import STOP_WORDS, plain_words, stem


@dataclass(eq=False)
class Workbench:
    shelf: Shelf
    scorers: Scorers
    settings: Settings
    model: InitVar[LanguageModel | None] = None
    journal: Journal = field(default_factory=Journal)
    steering: Steering = field(default_factory=Steering)
    today: date = field(default_factory=date.today)
    earlier: Sequence[Passage] = ()
    """The evidence of the run that this one follows up."""
    revision: Revision | None = None
    """Where it asks for that run's report shorter, or for more of it."""
    private: bool = True
    """Whether the shelf holds private documents."""
    grows: bool = False
    """Whether a query may bring new documents onto the shelf."""
    plans: dict[str, Step] = field(default_factory=dict)
    """By the question. A table's cells share them."""

    def __post_init__(self, model: LanguageModel | None) -> None:
        self.budget = Budget(limits_for(self.settings.research, self.settings.research.depth))
        self.outbox = Outbox()
        self.caller = Caller(model, self.budget, self.journal, self.outbox, self.steering.stopping)
        self.team = team_for(self.scorers, self.caller, self.parse)
        self.compass = Compass(self.settings.research)
        self.successors: dict[str, Successor] = {}
        self.used: set[str] = set()
        """The documents that gave a claim."""
        self.passages_of = cache(lambda document_id: self.shelf.passages(document_id))
        self._text = cache(lambda document_id: self.shelf.text(document_id))
        self._dated: set[str] = set()

    @property
    def context(self) -> Context:
        return Context(self.scorers, self.settings.evidence, self.text_of, self.team.judge, self.successors, self.today)

    def parse(self, text: str) -> Question:
        return parse_question(text, lambda name: any(is_title_of(name, one) for one in self.shelf.named(name, limit=5)))

    def weights(self, text: str) -> dict[str, float]:
        """The text's content words, each weighted by its rarity on the shelf."""
        words, size = (word for word in plain_words(text) if word not in STOP_WORDS), self.shelf.size()
        return {stem(word): math.log(1 + (size + 1) / (self.shelf.count(word) + 1)) for word in words}

    def text_of(self, document: Document) -> str:
        return self._text(document.id)

    def sentence_at(self, evidence: Evidence) -> Sentence:
        """A quotation with its surroundings. It may be a part of a row, or more than one sentence."""
        own = sentences_of(evidence.passage, self.passages_of)
        first = next((one for one in own if one.evidence.start <= evidence.start < one.evidence.end), None)
        return replace(first, evidence=evidence) if first else Sentence(evidence)

    def has_told(self, sentence: Sentence) -> bool:
        """Whether the report of which more is wanted has it already."""
        return sentence.begins_in(self.revision.told if self.revision else ())

    def find_successors(self, documents: Sequence[Document]) -> None:
        if fresh := [document for document in documents if document.id not in self._dated]:
            self._dated.update(document.id for document in fresh)
            found = find_successors(fresh, self.shelf)
            self.successors.update({old: new for old, new in found.items() if self._may_replace(new, old)})

    def latest(self, document_id: str) -> str:
        """The end of a document's chain of successors."""
        seen = {document_id}
        while (successor := self.successors.get(document_id)) and successor.document_id not in (None, *seen):
            document_id = str(successor.document_id)
            seen.add(document_id)
        return document_id

    def is_versioned(self, document: Document) -> bool:
        return is_versioned(document, self.context)

    def _may_replace(self, successor: Successor, old: str) -> bool:
        """A page from outside cannot declare one of the user's files out of date."""
        is_outside = successor.document_id is not None and self.shelf.document(successor.document_id).path is None
        return not is_outside or self.shelf.document(old).path is None
