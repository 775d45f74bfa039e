"""The weights of the logistic models that turn measurements into probabilities."""

PROSE = {
    "bias": -1.55,
    "margin": 1.54,
    "behind": -1.58,
    "relevance": 1.42,
    "covered": 0.72,
    "right_kind": 0.25,
    "wrong_kind": -2.35,
    "echo": -2.12,
    "name_far": -0.17,
    "name_absent": -0.16,
    "other_name": -0.28,
    "period_other": -2.77,
    "dateline": -2.02,
    "withheld": -2.16,
    "refused": -0.24,
}

PROSE_TESTED = {
    "bias": -2.55,
    "margin": 1.03,
    "behind": -1.45,
    "relevance": 0.68,
    "covered": 0.46,
    "right_kind": 0.38,
    "wrong_kind": -2.13,
    "echo": -2.03,
    "name_absent": -0.15,
    "other_name": -0.2,
    "period_other": -3.42,
    "period_unknown": -0.54,
    "dateline": -2.19,
    "withheld": -2.15,
    "refused": -0.2,
    "entailed": 0.88,
    "contradicted": -1.48,
}

CELL = {
    "bias": -6.2,
    "row": 2.62,
    "column": 2.4,
    "covered": 4.12,
    "relevance": 1.74,
    "ambiguous": -2.57,
    "wrong_kind": -3.14,
    "name_absent": -2.02,
    "other_name": -1.52,
    "focus_unsaid": -2.53,
    "period_other": -5.07,
    "period_unknown": -0.76,
}

CELL_TESTED = {
    "bias": -7.07,
    "row": 2.57,
    "column": 2.47,
    "covered": 3.94,
    "relevance": 1.2,
    "ambiguous": -2.52,
    "wrong_kind": -3.08,
    "name_absent": -2.0,
    "other_name": -1.5,
    "focus_unsaid": -2.34,
    "period_other": -5.11,
    "period_unknown": -0.97,
    "entailed": 0.83,
    "contradicted": -1.74,
}

RIVALS = {
    "bias": -1.02,
    "weaker": 0.53,
    "figures": 0.73,
    "alike": 2.14,
    "told_together": -0.73,
    "other_subjects": -0.96,
    "contradiction": 0.51,
    "repeated": 0.43,
    "leader_weight": -0.48,
    "less_dated": -1.04,
    "less_covered": -0.24,
}

SUPPORTS = {
    "bias": 2.94,
    "entails": 0.6,
    "contradicts": -0.14,
    "relevance": 1.89,
}
CONTRADICTS = {
    "bias": 3.22,
    "entails": 0.36,
    "contradicts": 0.34,
    "relevance": 1.93,
}
