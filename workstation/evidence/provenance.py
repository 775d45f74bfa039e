"""The graph behind a report: passages and claims, and how they bear on each other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from workstation.core.claims import Claim
from workstation.core.documents import Passage
from workstation.evidence.context import TextOf
from workstation.evidence.references import names_document

FORMAT = 1

Relation = Literal["supports", "contradicts", "extends", "cites"]


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    kind: Literal["claim", "passage", "document"]
    text: str
    document: str | None = None
    """A passage's document, by its node's id."""


@dataclass(frozen=True, slots=True)
class Edge:
    """Read as "`source` supports `target`". A passage extends the one whose lead found it."""

    source: str
    target: str
    relation: Relation


@dataclass(frozen=True, slots=True)
class Graph:
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()

    def to_json(self) -> dict[str, Any]:
        nodes, edges = [asdict(node) for node in self.nodes], [asdict(edge) for edge in self.edges]
        return {"format": FORMAT, "nodes": nodes, "edges": edges}


def build_graph(claims: Sequence[Claim], followed: Sequence[tuple[str, str]], text_of: TextOf) -> Graph:
    """`followed` pairs a passage's id with that of a passage which its lead found."""
    nodes: dict[str, Node] = {}
    edges: list[Edge] = []
    passages: dict[str, Passage] = {}
    for number, claim in enumerate(claims, 1):
        nodes[f"claim:{number}"] = Node(f"claim:{number}", "claim", claim.text)
        for evidence in claim.evidence:
            passage, document = evidence.passage, evidence.passage.document
            passages[passage.id] = passage
            nodes.setdefault(document.id, Node(document.id, "document", document.location))
            nodes.setdefault(passage.id, Node(passage.id, "passage", evidence.quote, document.id))
            if evidence.stance != "neutral":
                edges.append(Edge(passage.id, f"claim:{number}", evidence.stance))
    for lead, found in _trails(followed, set(passages)):
        nodes.setdefault(lead, Node(lead, "passage", ""))
        edges.append(Edge(found, lead, "extends"))
    documents = {passage.document.id: passage.document for passage in passages.values()}
    for citing in documents.values():
        text = re.sub(r"\s+", " ", text_of(citing))
        edges += [
            Edge(citing.id, cited.id, "cites")
            for cited in documents.values()
            if cited.meta.title != citing.meta.title and names_document(text, cited)
        ]
    return Graph(tuple(nodes.values()), tuple(dict.fromkeys(edges)))


def _trails(followed: Sequence[tuple[str, str]], quoted: set[str]) -> Iterator[tuple[str, str]]:
    """The steps that ended in a quoted passage, however many lay between."""
    reached, waiting = set(quoted), sorted(quoted)
    while waiting:
        passage = waiting.pop()
        for lead, found in followed:
            if found == passage != lead:
                yield lead, found
                if lead not in reached:
                    reached.add(lead)
                    waiting.append(lead)
