import random
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from workstation.core.claims import Claim
from workstation.core.settings.research import ResearchSettings
from workstation.research.queries import is_repeat
from workstation.research.vectors import Compass, unit
from workstation.runs.budget import Budget, Limits, limits_for
from workstation.runs.metrics import Metrics, measure, targets_for
from workstation.runs.plan import Query, Topic
from workstation.runs.stopping import Standing, StopReason, stop_reason

GOING = Standing("standard", 1, 10, 0.05, (5,), 5, False, 0.5, untried=False, queries_left=True)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, None),
        ({"targets_met": True}, "targets_met"),
        ({"targets_met": True, "min_cycles": 2}, None),
        ({"targets_met": True, "untried": True}, None),
        ({"depth": "deep", "answered_share": 0.8, "gains": (5, 5, 5, 5)}, "targets_met"),
        ({"gains": (50, 1, 1)}, "diminishing_returns"),
        ({"gains": (5, 5, 0)}, None),
        ({"gains": (5, 5, 0), "depth": "auto"}, "diminishing_returns"),
        ({"queries_left": False}, "no_queries"),
        ({"queries_left": False, "claims": 0}, "no_evidence"),
        ({"max_cycles": 1}, "max_cycles"),
        ({"out_of_budget": True}, "budget"),
        ({"wrap_up": True, "targets_met": True}, "user"),
    ],
)
def test_each_reason(changes, reason):
    assert stop_reason(replace(GOING, **changes)) == reason


def test_any_run_stops_within_its_cycles_and_never_meets_targets_without_claims():
    rng, seen = random.Random(7), set()
    for _ in range(2000):
        most = rng.randint(1, 12)
        now = replace(
            GOING,
            depth=rng.choice(["auto", "quick", "deep"]),
            min_cycles=rng.randint(1, 4),
            max_cycles=most,
            gains=(),
            claims=0,
        )
        while (reason := stop_reason(now)) is None:
            gain = rng.choice([0, 0, 1, 9])
            flags = {name: rng.random() < 0.1 for name in ("targets_met", "untried", "out_of_budget", "wrap_up")}
            now = replace(
                now, gains=(*now.gains, gain), claims=now.claims + gain, queries_left=rng.random() < 0.9, **flags
            )
            assert len(now.gains) <= most
        assert reason != "targets_met" or (now.claims and len(now.gains) >= now.min_cycles)
        seen.add(reason)
    assert seen == set(get_args(StopReason))


def test_metrics_follow_their_definitions():
    topics = [
        Topic(f"t{n}", "", status=status) for n, status in enumerate(["answered", "open", "no_sources", "irrelevant"])
    ]
    claims = [Claim("a", (), origins=2, certainty="high"), Claim("b", (), certainty="low")]
    assert measure(topics, claims) == Metrics(0.5, 0.5, pytest.approx(0.675), None)
    assert measure(topics, claims, 0.5).comprehensiveness == pytest.approx(0.4 * 0.5 + 0.35 * 2 / 5)
    assert measure(topics, [], 1.0) == Metrics(0, 0, 0, 0)


def test_a_setting_beats_its_preset():
    assert targets_for(ResearchSettings(rigour="high", consensus=0.5)) == Metrics(0.9, 0.5, 0.9, 0.9)
    assert targets_for(ResearchSettings(rigour="exploratory")).coverage == 0.6
    assert [limits_for(ResearchSettings(), depth).cycles for depth in ("quick", "standard", "deep")] == [3, 10, 50]
    assert limits_for(ResearchSettings(max_seconds=7), "deep").seconds == 7


def test_the_search_leaves_time_for_the_report_and_a_pause_is_free():
    now = [0.0]
    budget = Budget(Limits(3, 60, 100, 5, 5), lambda: now[0])
    with budget.stopped_clock():
        now[0] += 500
    now[0] += 44
    assert budget.exhausted() is None
    now[0] += 2
    assert (budget.exhausted(), budget.seconds_left) == ("time", 14)


def test_a_near_repeat_is_not_sent():
    first = Query("Who built the Petrel ferry?", "t0", "ask")
    assert is_repeat(Query("the Petrel ferry built by whom", "t0", "pivot"), [first])
    assert not is_repeat(Query("Who built the Fulmar ferry?", "t0", "pivot"), [first])
    assert not is_repeat(replace(first, phrase="Dunmore"), [first])


X, Y, Z = np.eye(3, dtype=np.float32)


def test_the_gap_points_at_what_the_evidence_leaves_out():
    compass = Compass(ResearchSettings())
    compass.find_gap(np.stack([unit(X + Y)]), np.stack([X]))
    assert compass.gap == pytest.approx(Y, abs=1e-6)
    assert compass.priority(Y, 0, favoured=False) > compass.priority(X, 0, favoured=False)
    assert compass.shift(Z) @ Y > 0.1


def test_the_trajectory_has_momentum_and_takes_over_from_the_gap():
    compass = Compass(ResearchSettings(momentum=0.75))
    compass.advance(np.stack([X]))
    compass.advance(np.stack([Z]))
    compass.advance(np.zeros((0, 3), np.float32))
    assert compass.trajectory == pytest.approx(0.75 * X + 0.25 * Z)
    compass.gap = Y
    assert compass.pull().argmax() == 1
    compass.explore = 0
    assert compass.pull().argmax() == 0


def test_preference_and_use_change_a_topics_priority():
    compass = Compass(ResearchSettings())
    compass.prefer(X, liked=True)
    compass.prefer(Y, liked=False)
    liked, dropped, other = (compass.priority(one, 0, favoured=False) for one in (X, Y, Z))
    assert liked > other > dropped
    assert compass.priority(Z, 2, favoured=False) == pytest.approx(0.36 * other)
    assert Compass(ResearchSettings(shift_strength=0)).shift(X) is None
