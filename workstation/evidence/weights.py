"""The weights of the logistic models that turn measurements into probabilities.

`benchmarks/fit_answers.py` refits the first four, which are for answers. `docs/benchmarks.md` names the data of each.
"""

PROSE = {
    "bias": -1.17,
    "nameless": -0.68,
    "moved_on": -2.01,
    "named_elsewhere": -0.72,
    "unnamed": -2.56,
    "lone": 0.23,
    "focus_unsaid": -0.27,
    "margin": 1.34,
    "behind": -1.34,
    "relevance": 0.89,
    "covered": 0.54,
    "wrong_kind": -2.01,
    "echo": -3.32,
    "period_other": -2.47,
    "dateline": -1.84,
    "withheld": -2.67,
    "refused": -1.25,
}

PROSE_TESTED = {
    "bias": -1.51,
    "nameless": -0.9,
    "moved_on": -2.6,
    "named_elsewhere": -1.25,
    "unnamed": -2.77,
    "lone": 0.79,
    "period_unknown": -1.9,
    "reread": 0.48,
    "silent": -1.01,
    "margin": 0.68,
    "behind": -1.72,
    "covered": 0.41,
    "wrong_kind": -1.43,
    "echo": -2.25,
    "period_other": -6.16,
    "dateline": -1.65,
    "withheld": -2.74,
    "refused": -0.86,
    "entailed": 0.72,
    "contradicted": -1.0,
}

CELL = {
    "bias": -6.3,
    "row": 4.36,
    "column": 0.61,
    "covered": 3.29,
    "relevance": 3.55,
    "ambiguous": -0.65,
    "wrong_kind": -3.54,
    "name_absent": -2.02,
    "other_name": -1.52,
    "focus_unsaid": -2.78,
    "period_other": -6.57,
    "period_unknown": -3.38,
}

CELL_TESTED = {
    "bias": -7.41,
    "row": 3.3,
    "column": 1.67,
    "covered": 3.26,
    "relevance": 1.35,
    "ambiguous": -5.0,
    "wrong_kind": -3.08,
    "name_absent": -2.0,
    "other_name": -1.5,
    "focus_unsaid": -3.0,
    "period_other": -6.75,
    "period_unknown": -4.68,
    "entailed": 0.62,
    "contradicted": -3.08,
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
