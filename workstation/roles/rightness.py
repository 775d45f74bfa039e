"""The chance that an answer is right, which its certainty stands on. Sentences may answer, and still be misread."""

import math

from workstation.roles.protocols import Form, Pick
from workstation.roles.sureness import Signs, second_opinion, sureness
from workstation.text.answers import shape_of

# In whole runs, the small models' yes or no is right about half the time, however firmly they give it.
BUILT_IN_YES_OR_NO = 0.6


def rightness(pick: Pick, form: Form) -> float:
    chance = sureness(*measure(pick, form))
    return min(chance, BUILT_IN_YES_OR_NO) if form == "yes_no" and not pick.by_model else chance


def measure(pick: Pick, form: Form) -> tuple[str, Signs]:
    """Which model of `sureness.toml` applies, and what it needs. `benchmarks/fit_certainty.py` fits them."""
    model = "model_" * pick.by_model + ("right_closed" if form == "yes_no" else "right")
    signs = {**pick.signs, "sure": second_opinion(pick.sureness)}
    if form == "yes_no":
        return model, signs
    # Where the answer is its whole sentence, no words can have been cut wrongly from it.
    if form == "account" or pick.loose or not pick.answer:
        return model, signs | {"quoted": 1.0}
    is_typed = shape_of(pick.answer) != "phrase"
    return model, signs | {"typed": float(is_typed), "length": math.log(len(pick.answer.split())) / 3}
