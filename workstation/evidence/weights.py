"""The weights of the logistic models that turn measurements into probabilities."""

PROSE = {
    "bias": -1.27,
    "margin": 1.52,
    "behind": -1.68,
    "relevance": 1.41,
    "covered": 0.39,
    "right_kind": 0.2,
    "wrong_kind": -2.37,
    "echo": -2.13,
    "name_far": -0.29,
    "other_name": -0.4,
    "focus_absent": -0.24,
    "period_other": -2.65,
    "dateline": -2.02,
    "withheld": -2.18,
}

PROSE_TESTED = {
    "bias": -2.51,
    "margin": 0.96,
    "behind": -1.41,
    "relevance": 0.92,
    "covered_nearby": 0.23,
    "right_kind": 0.29,
    "wrong_kind": -2.34,
    "echo": -2.04,
    "name_far": -0.17,
    "name_absent": -0.11,
    "other_name": -0.42,
    "period_other": -3.52,
    "period_unknown": -0.63,
    "dateline": -1.83,
    "withheld": -2.18,
    "entailed": 0.97,
    "contradicted": -1.47,
}

CELL = {
    "bias": -5.23,
    "row": 2.18,
    "column": 2.59,
    "covered": 3.63,
    "relevance": 1.01,
    "ambiguous": -2.58,
    "wrong_kind": -3.03,
    "name_absent": -2.07,
    "other_name": -1.54,
    "focus_unsaid": -3.05,
    "period_other": -5.05,
    "period_unknown": -0.68,
}

CELL_TESTED = {
    "bias": -7.27,
    "row": 2.64,
    "column": 2.54,
    "covered": 3.92,
    "relevance": 1.18,
    "ambiguous": -2.5,
    "wrong_kind": -3.0,
    "name_absent": -2.0,
    "other_name": -1.5,
    "focus_unsaid": -2.52,
    "period_other": -5.08,
    "period_unknown": -0.9,
    "entailed": 0.63,
    "contradicted": -1.59,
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

SUPPORTS = {"bias": 0.5, "entails": 0.4, "contradicts": -0.2, "relevance": 2.2, "covered": 1.0}
CONTRADICTS = {"bias": 0.5, "entails": 0.14, "contradicts": 0.3, "relevance": 2.2, "covered": 1.0}
