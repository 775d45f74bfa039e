"""The gap, trajectory and preference vectors, and what they steer: which topic is next, and where a query points."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workstation.core.settings.research import ResearchSettings

Vector = NDArray[np.float32]


def unit(vector: Vector) -> Vector:
    length = float(np.linalg.norm(vector))
    return vector / length if length > 1e-6 else vector * 0


class Compass:
    """Each vector is None until there is something to make it from."""

    def __init__(self, settings: ResearchSettings) -> None:
        self._settings = settings
        self.gap: Vector | None = None
        self.trajectory: Vector | None = None
        self.preference: Vector | None = None
        self.explore = 1.0
        """Falls from 1 to 0 as the cycles run out: the gap gives way to the trajectory."""

    def find_gap(self, open_topics: Vector, evidence: Vector) -> None:
        """What the open topics ask, less the part of each that lies along the evidence nearest to it."""
        if not len(open_topics) or not len(evidence):
            self.gap = None
            return
        nearness = np.clip(open_topics @ evidence.T, 0, None)
        covered = np.stack([unit(row @ evidence) for row in nearness**2])
        overlap = np.clip(np.sum(open_topics * covered, axis=1, keepdims=True), 0, None)
        self.gap = unit(np.mean(open_topics - overlap * covered, axis=0))

    def advance(self, new_claims: Vector) -> None:
        """Only a cycle that yielded claims bends the trajectory."""
        if len(new_claims):
            heading, kept = unit(np.mean(new_claims, axis=0)), self._settings.momentum
            self.trajectory = heading if self.trajectory is None else kept * self.trajectory + (1 - kept) * heading

    def prefer(self, vector: Vector, *, liked: bool) -> None:
        step = vector if liked else -vector
        self.preference = step if self.preference is None else self.preference + step

    def pull(self) -> Vector | None:
        """The three vectors, weighted and added."""
        settings = self._settings
        weighted: Sequence[tuple[Vector | None, float]] = (
            (self.gap, settings.gap_weight * self.explore),
            (self.trajectory, settings.trajectory_weight * (1 - self.explore)),
            (self.preference, settings.preference_weight),
        )
        parts = [weight * unit(vector) for vector, weight in weighted if vector is not None and weight]
        return np.sum(parts, axis=0, dtype=np.float32) if parts else None

    def priority(self, topic: Vector, uses: int, *, favoured: bool) -> float:
        pull = self.pull()
        alignment = 0.0 if pull is None else float(topic @ pull)
        return max(1 + alignment, 0.05) * (3.0 if favoured else 1.0) * self._settings.use_decay**uses

    def shift(self, query: Vector) -> Vector | None:
        """The query's embedding, moved; None if nothing moves it."""
        pull, strength = self.pull(), self._settings.shift_strength
        return None if pull is None or not strength else unit(query + strength * pull)
