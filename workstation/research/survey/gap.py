"""Sets what a survey has read against what it has not, and so chooses the passages to read next."""

from collections.abc import Sequence

import numpy as np

from workstation.core.documents import Hit, Passage
from workstation.research.bench import Workbench

# So many passages are weighed for each that is read.
WIDER = 5
# What the search's best gains over its last. It knows of keywords, which the vectors do not.
BY_THE_SEARCH = 0.2


def worth_reading(
    bench: Workbench, query: str, found: Sequence[Hit], read: Sequence[Passage], most: int
) -> list[Passage]:
    """Near the query, in the direction that has paid, and far from all that has been read or picked."""
    settings, embed, trajectory = bench.settings.research, bench.scorers.embed, bench.compass.trajectory
    if len(found) <= most or not (settings.gap_weight or settings.trajectory_weight):
        return [hit.passage for hit in found[:most]]
    vectors, scores = embed([hit.passage.in_context for hit in found]), np.array([hit.score for hit in found])
    worth = vectors @ embed([query], query=True)[0] + BY_THE_SEARCH * (scores - scores.min()) / (np.ptp(scores) or 1)
    if trajectory is not None:
        worth += settings.trajectory_weight * vectors @ trajectory
    documents = np.array([hit.passage.document.id for hit in found])
    covered = (vectors @ embed([one.in_context for one in read]).T).max(axis=1, initial=0)
    # One more passage of a document in hand adds less than its cosine shows.
    covered += np.isin(documents, [one.document.id for one in read])
    chosen = []
    for _ in range(most):
        best = int((worth - settings.gap_weight * covered).argmax())
        worth[best] = -np.inf
        covered = np.maximum(covered, vectors @ vectors[best] + (documents == documents[best]))
        chosen.append(found[best].passage)
    return chosen
