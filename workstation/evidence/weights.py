"""The weights of the logistic models that turn measurements into probabilities.

The first four, for answers, come from `benchmarks/fit_answers.py`. `docs/benchmarks.md` names the data of each.
"""

PROSE = {
    "bias": -1.21,
    "nameless": -0.67,
    "moved_on": -2.0,
    "named_elsewhere": -0.72,
    "unnamed": -2.29,
    "lone": 0.29,
    "focus_unsaid": -0.27,
    "margin": 1.33,
    "behind": -1.35,
    "relevance": 0.89,
    "covered": 0.59,
    "wrong_kind": -2.0,
    "echo": -3.03,
    "period_other": -2.52,
    "dateline": -1.58,
    "withheld": -2.52,
    "refused": -1.28,
}

PROSE_TESTED = {
    "bias": -1.59,
    "nameless": -0.83,
    "moved_on": -2.87,
    "named_elsewhere": -1.2,
    "unnamed": -2.49,
    "lone": 0.79,
    "period_said": 0.1,
    "period_unknown": -1.76,
    "reread": 0.44,
    "silent": -1.03,
    "margin": 0.68,
    "behind": -1.65,
    "covered": 0.49,
    "wrong_kind": -1.35,
    "echo": -2.25,
    "period_other": -5.53,
    "dateline": -0.31,
    "withheld": -2.57,
    "refused": -0.96,
    "entailed": 0.69,
    "contradicted": -1.01,
}

CELL = {
    "bias": -6.18,
    "row": 3.93,
    "column": 0.84,
    "covered": 3.63,
    "relevance": 3.04,
    "ambiguous": -0.95,
    "wrong_kind": -3.43,
    "name_absent": -2.02,
    "other_name": -1.52,
    "focus_unsaid": -2.69,
    "period_other": -6.12,
    "period_unknown": -2.87,
}

CELL_TESTED = {
    "bias": -7.32,
    "row": 3.08,
    "column": 1.67,
    "covered": 3.45,
    "relevance": 1.19,
    "ambiguous": -5.0,
    "wrong_kind": -3.08,
    "name_absent": -2.0,
    "other_name": -1.5,
    "focus_unsaid": -2.83,
    "period_other": -6.22,
    "period_unknown": -3.89,
    "entailed": 0.63,
    "contradicted": -2.82,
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
