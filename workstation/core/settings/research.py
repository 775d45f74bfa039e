"""The `[research]` section. A setting left at None takes its value from the depth or the rigour."""

from dataclasses import dataclass
from typing import Literal

from workstation.core.settings.fields import within

Depth = Literal["auto", "quick", "standard", "deep"]
Rigour = Literal["exploratory", "normal", "high"]

FEWEST_WORDS, MOST_WORDS = 20, 5000


@dataclass(frozen=True)
class ResearchSettings:
    depth: Depth = "auto"
    rigour: Rigour = "normal"
    words: int | None = within(None, FEWEST_WORDS, MOST_WORDS)
    """About how long a survey's report is."""

    min_cycles: int = within(1, 1)
    """No run meets its targets in fewer."""
    max_cycles: int | None = within(None, 1)
    max_seconds: float | None = within(None, 1)
    """For the whole run, the report included."""
    max_tokens: int | None = within(None, 0)
    """The language model's prompt and output tokens together."""
    max_sources: int | None = within(None, 1)
    """A source counts once it gives a claim."""
    max_queries: int | None = within(None, 1)
    """To any one source."""
    max_hops: int = within(4, 1, 8)
    """The longest chain."""

    coverage: float | None = within(None, 0, 1)
    """This and the next three are the targets."""
    consensus: float | None = within(None, 0, 1)
    confidence: float | None = within(None, 0, 1)
    comprehensiveness: float | None = within(None, 0, 1)
    min_gain: float = within(0.05, 0, 1)
    """The run stops when two cycles together add a smaller share of new claims."""

    topics_per_cycle: int = within(6, 1)
    """How many topics advance side by side."""
    results_per_query: int = within(14, 1, 200)
    """How many passages are scored."""
    useful_per_query: int = within(8, 1, 100)
    """How many of a query's results are read."""
    rerank: bool = True
    """Score the hits with the reranker."""
    relevance_filter: bool = True
    """False switches off `relevance_threshold`."""
    relevance_threshold: float = -10.5
    """The reranker's logit below which a passage is not read. Unrelated text scores about -11."""
    follow_leads: bool = True
    """Search for the names that the evidence brings up."""
    synonyms: tuple[tuple[str, ...], ...] = ()
    """Lists of wordings that mean the same in your documents, such as `[["holiday", "annual leave"]]`."""

    gap_weight: float = within(0.4, 0, 1)
    """This and the next two weigh the vectors of `research/vectors.py`."""
    trajectory_weight: float = within(0.3, 0, 1)
    preference_weight: float = within(0.6, 0, 1)
    momentum: float = within(0.7, 0, 1)
    """The share of the old trajectory that a new cycle keeps."""
    use_decay: float = within(0.6, 0, 1)
    """A topic's priority is multiplied by this each time that it is searched."""
    shift_strength: float = within(0.5, 0, 2)
    """How far the three vectors move a query's embedding."""
