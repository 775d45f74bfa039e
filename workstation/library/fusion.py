"""Joins the keyword and the vector scores of one search."""

from collections.abc import Mapping

VECTOR_SHARE = 0.5
"""Equal weights. Scores are joined and not ranks, so that the one passage with a rare part number stays far ahead."""


def fuse(keyword: Mapping[int, float], cosine: Mapping[int, float]) -> dict[int, float]:
    """Scores from 0 to 1. A passage without a vector is taken to be as near as its keywords suggest."""
    best = max(keyword.values(), default=0.0) or 1.0
    by_words = {passage: score / best for passage, score in keyword.items()}
    low, high = min(cosine.values(), default=0.0), max(cosine.values(), default=0.0)
    by_meaning = {passage: (value - low) / (high - low) if high > low else 1.0 for passage, value in cosine.items()}
    return {
        passage: (1 - VECTOR_SHARE) * by_words.get(passage, 0.0) + VECTOR_SHARE * near
        for passage, near in (by_words | by_meaning).items()
    }
