"""The weights of the logistic models that turn measurements into probabilities."""

PROSE = {
    "bias": -2.0,
    "margin": 2.0,
    "reader_answers": 1.0,
    "behind": -2.0,
    "relevance": 2.0,
    "covered": 1.5,
    "covered_nearby": 1.0,
    "right_kind": 0.7,
    "wrong_kind": -2.5,
    "echo": -3.0,
    "name_absent": -2.0,
    "other_name": -1.0,
    "focus_absent": -0.7,
    "period_other": -3.0,
    "period_unknown": -1.0,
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
    "focus_unsaid": -1.0,
    "period_other": -5.0,
    "period_unknown": -1.0,
}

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
