"""The weights of the logistic models that turn measurements into probabilities.

The first four, for answers, come from `benchmarks/fit_answers.py`. `docs/benchmarks.md` names the data of each.
"""

PROSE = {
    "bias": -1.32,
    "nameless": -0.61,
    "named_elsewhere": -0.7,
    "unnamed": -1.95,
    "lone": 0.34,
    "focus_unsaid": -0.22,
    "margin": 1.37,
    "behind": -1.34,
    "relevance": 0.91,
    "covered": 0.57,
    "wrong_kind": -1.99,
    "echo": -2.65,
    "period_other": -2.59,
    "dateline": -1.84,
    "withheld": -2.35,
    "refused": -1.09,
}

PROSE_TESTED = {
    "bias": -1.66,
    "nameless": -0.83,
    "named_elsewhere": -0.93,
    "unnamed": -2.13,
    "lone": 0.74,
    "period_unknown": -1.45,
    "reread": 0.53,
    "silent": -1.03,
    "margin": 0.71,
    "behind": -1.5,
    "covered": 0.41,
    "wrong_kind": -1.2,
    "echo": -2.25,
    "period_other": -4.65,
    "dateline": -0.7,
    "withheld": -2.38,
    "refused": -0.85,
    "entailed": 0.71,
    "contradicted": -0.96,
}

CELL = {
    "bias": -6.11,
    "row": 3.4,
    "column": 1.32,
    "covered": 3.94,
    "relevance": 2.44,
    "ambiguous": -1.53,
    "wrong_kind": -3.3,
    "name_absent": -2.02,
    "other_name": -1.52,
    "focus_unsaid": -2.62,
    "period_other": -5.62,
    "period_unknown": -2.09,
}

CELL_TESTED = {
    "bias": -7.2,
    "row": 2.81,
    "column": 1.85,
    "covered": 3.68,
    "relevance": 1.16,
    "ambiguous": -2.52,
    "wrong_kind": -3.08,
    "name_absent": -2.0,
    "other_name": -1.5,
    "focus_unsaid": -2.69,
    "period_other": -5.61,
    "period_unknown": -2.77,
    "entailed": 0.68,
    "contradicted": -2.4,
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
