"""The weights of the logistic models that turn measurements into probabilities."""

PROSE = {
    "bias": -1.7,
    "margin": 1.4,
    "behind": -1.0,
    "relevance": 0.7,
    "covered": 0.5,
    "covered_nearby": 1.0,
    "right_kind": 0.5,
    "wrong_kind": -1.8,
    "echo": -1.5,
    "name_far": -0.5,
    "name_absent": -0.5,
    "period_other": -2.2,
    "period_unknown": -1.2,
    "dateline": -1.0,
}

PROSE_TESTED = {
    "bias": -2.6,
    "margin": 1.0,
    "behind": -0.9,
    "relevance": 0.3,
    "covered_nearby": 1.2,
    "right_kind": 0.3,
    "wrong_kind": -1.5,
    "echo": -1.0,
    "name_far": -0.7,
    "name_absent": -0.5,
    "period_other": -2.3,
    "period_unknown": -1.8,
    "dateline": -1.2,
    "withheld": -1.5,
    "entailed": 0.5,
    "contradicted": -1.5,
}

CELL = {
    "bias": -6.5,
    "row": 2.5,
    "column": 2.5,
    "covered": 4.5,
    "relevance": 1.0,
    "ambiguous": -2.5,
    "wrong_kind": -3.0,
    "name_absent": -2.0,
    "other_name": -1.5,
    "focus_unsaid": -2.5,
    "period_other": -5.0,
    "period_unknown": -1.0,
}

CELL_TESTED = CELL | {"bias": -6.9, "entailed": 0.5, "contradicted": -0.8}

RIVALS = {
    "bias": -1.0,
    "weaker": 1.0,
    "figures": 1.0,
    "phrases": -2.0,
    "alike": 2.0,
    "told_together": -3.0,
    "other_subjects": -1.5,
    "contradiction": 1.0,
}

SUPPORTS = {"bias": 0.0, "entails": 1.0}
CONTRADICTS = {"bias": -1.0, "contradicts": 1.0, "relevance": 1.0}
