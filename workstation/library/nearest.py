"""Vector search: Chroma for a whole library, and plain comparison of the stored vectors for everything else."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from workstation.library.library import Library, State
from workstation.library.records import id_list
from workstation.library.schema import ORDINAL_BITS
from workstation.library.scope import Scope

if TYPE_CHECKING:
    from workstation.core.scorers import Vectors

WIDE_SCOPE = 20_000
"""Filters that leave more vectors than this go to Chroma, unfiltered: its own filters take 100 times as long."""
OVERSAMPLE = 10
"""How many times more to ask of Chroma then. If too few of those pass the filter, the stored vectors serve."""
TOLERANCE = 0.01
"""Chroma's cosines match those of the stored vectors to 0.001. A wider gap means that its files are damaged."""
_REMEMBERED_VECTORS = 100_000


def to_matrix(blobs: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)


class Nearest:
    """The vectors at one state of a library. The caller holds a snapshot."""

    def __init__(self, library: Library, state: State) -> None:
        self._library, self._connection, self._state = library, library.reader, state
        self._sizes: dict[Scope, int] = {}
        self._matrices: dict[tuple[Scope, int], tuple[list[int], Vectors]] = {}

    def search(self, vector: Vectors, scope: Scope, limit: int) -> list[int]:
        """The ids of about `limit` near passages, in no order."""
        whole = scope.documents is None
        library = self._library
        most = library.settings.exact_search_up_to if whole else max(WIDE_SCOPE, library.settings.exact_search_up_to)
        # Chroma writes even when it is only asked.
        if not (library.is_cache or self._connection.is_read_only) and self._size(scope) > most:
            found = self._ask_chroma(vector, scope, limit if whole else limit * OVERSAMPLE)
            if found and len(found[0]) >= min(limit, self._size(scope)) // 2:
                return found[0] + self._exact(vector, scope, limit, after=found[1])
        return self._exact(vector, scope, limit)

    def cosines(self, vector: Vectors, passages: Iterable[int]) -> dict[int, float]:
        """For those of the passages that have a stored vector."""
        query = "SELECT passage, float16 FROM embeddings JOIN vectors ON id = vector"
        return _cosines(self._connection.execute(f"{query} WHERE passage IN ({id_list(passages)})").fetchall(), vector)

    def _ask_chroma(self, vector: Vectors, scope: Scope, limit: int) -> tuple[list[int], int] | None:
        if (reply := self._library.index.nearest(self._state, vector, limit)) is None:
            return None
        claimed, upto = reply
        rows = self._connection.execute(f"SELECT id, float16 FROM vectors WHERE id IN ({id_list(claimed)})").fetchall()
        if any(not abs(cosine - claimed[id_]) < TOLERANCE for id_, cosine in _cosines(rows, vector).items()):
            self._library.index.distrust()
            return None
        return self._users(claimed, scope), upto

    def _exact(self, vector: Vectors, scope: Scope, limit: int, after: int = 0) -> list[int]:
        if after >= self._state.last_vector:
            return []
        ids, matrix = self._matrix(scope, after)
        if len(ids) > limit:
            ids = [ids[row] for row in np.argpartition(-(matrix @ vector), limit)[:limit]]
        return self._users(ids, scope)

    def _users(self, vectors: Iterable[int], scope: Scope) -> list[int]:
        rows = self._connection.execute(f"SELECT passage FROM embeddings WHERE vector IN ({id_list(vectors)})")
        return [passage for (passage,) in rows if passage >> ORDINAL_BITS in scope]

    def _size(self, scope: Scope) -> int:
        if scope not in self._sizes:
            query = f"SELECT count(*) FROM embeddings WHERE vector IS NOT NULL AND {scope.holds_passage('passage')}"
            self._sizes[scope] = self._connection.execute(query).fetchone()[0]
        return self._sizes[scope]

    def _matrix(self, scope: Scope, after: int) -> tuple[list[int], Vectors]:
        if (scope, after) not in self._matrices:
            if scope.documents is not None:
                # The whole library's matrix is the costly one to load again.
                narrow = [key for key in self._matrices if key[0].documents is not None]
                if sum(len(self._matrices[key][0]) for key in narrow) > _REMEMBERED_VECTORS:
                    self._matrices = {key: value for key, value in self._matrices.items() if key not in narrow}
            used = f"AND id IN (SELECT vector FROM embeddings WHERE {scope.holds_passage('passage')})"
            query = f"SELECT id, float16 FROM vectors WHERE id > ? {'' if scope.documents is None else used}"
            rows = self._connection.execute(query, (after,)).fetchall()
            matrix = to_matrix([blob for _, blob in rows]) if rows else np.zeros((0, 0), np.float32)
            self._matrices[scope, after] = [id_ for id_, _ in rows], matrix
        return self._matrices[scope, after]


def _cosines(rows: Sequence[tuple[int, bytes]], vector: Vectors) -> dict[int, float]:
    if not rows:
        return {}
    # Row by row, so that equal vectors get exactly equal scores wherever they stand in the matrix.
    values = (to_matrix([blob for _, blob in rows]) * vector).sum(axis=1)
    return dict(zip((id_ for id_, _ in rows), values.tolist(), strict=True))
