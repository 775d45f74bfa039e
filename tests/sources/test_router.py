import threading
from datetime import date

import pytest

from tests.sources.servers import searxng
from workstation.core.settings.sources import SourceSettings
from workstation.research.outside.memory import Answers
from workstation.runs.journal import Journal
from workstation.sources.choice import completed
from workstation.sources.router import Route, Router
from workstation.sources.source import in_seconds

PAGES = {"Heron": "Herons nest in colonies."}


@pytest.fixture
def routing(network, serve, encoders):
    """A router over engines that differ only in how they are described."""

    def make(**described):
        net, servers, routes = network(), {}, []
        for name, table in described.items():
            servers[name] = searxng(serve(), PAGES)
            source = net.source("searxng", url=servers[name].url)
            routes.append(Route(name, completed(SourceSettings(**{"kind": "api", **table})), source))
        return Router(routes, encoders, Answers(Journal(), "test"), date(2030, 1, 1), private=False), servers

    return make


def asked(router, *queries, limit=50, seconds=60):
    return [one.source for one in router.ask(queries, in_seconds(seconds), limit=limit)]


KINDS = {"web": {"kind": "searxng"}, "papers": {"kind": "openalex"}, "wiki": {"kind": "mediawiki"}}


@pytest.mark.parametrize(
    ("query", "source"),
    [
        ("What do studies say about the heron?", "papers"),
        ("What is the latest heron news?", "web"),
        ("Who won the heron prize in 2029?", "web"),
        ("What is our procedure for a heron on the roof?", "wiki"),
    ],
)
def test_the_kind_of_question_picks_the_source(routing, query, source):
    assert asked(routing(**KINDS)[0], query) == [source]


def test_the_description_picks_the_source(routing):
    router, _ = routing(tax={"description": "Tax law and invoices"}, birds={"description": "Birds and their nests"})
    assert asked(router, "Where does a heron nest?") == ["birds"]


@pytest.mark.parametrize("reply", [(500, {}, b""), {"results": []}], ids=["down", "empty"])
def test_it_falls_back(routing, reply):
    router, servers = routing(**KINDS)
    servers["papers"].routes["/search"] = reply
    assert asked(router, "What do studies say about the heron?") == ["papers", "web", "wiki"]


def test_a_slow_source_leaves_time_for_the_others(routing):
    (router, servers), never = routing(**KINDS), threading.Event()
    servers["papers"].routes["/search"] = lambda seen: never.wait(20) and ""
    slow, web, _ = router.ask(["What do studies say about the heron?"], in_seconds(5), limit=9)
    never.set()
    assert slow.failure == "did not answer in time" and web.found.snapshots


def test_a_source_that_never_pays_is_passed_over(routing):
    router, _ = routing(a={"description": "Pages"}, b={"description": "Pages"})
    for number in range(3):
        first, second = router.ask([f"heron {number}"], in_seconds(60), limit=50)
        router.credit([one.document.id for one in second.found.snapshots])
    assert (first.source, second.source) == ("a", "b")
    assert asked(router, "heron 9") == ["b"]


def test_sources_are_asked_side_by_side_and_answer_in_a_fixed_order(routing):
    (router, servers), b_answered = routing(a={"description": "Pages"}, b={"description": "Pages"}), threading.Event()
    servers["a"].routes["/search"] = lambda seen: {"results": []} if b_answered.wait(20) else (500, {}, b"")
    servers["b"].routes["/search"] = lambda seen: b_answered.set() or {"results": []}
    answers = router.ask(["heron"], in_seconds(60), limit=9)
    assert [(one.source, one.failure) for one in answers] == [("a", None), ("b", None)]


def test_limits_and_repeats(routing):
    router, servers = routing(a={"max_queries": 3})
    assert asked(router, "the grey heron", "Heron, grey?", "egret", "stork", limit=2) == ["a", "a"]
    assert asked(router, "a grey heron", "ibis", "crane") == ["a"]
    assert {one.params["q"] for one in servers["a"].asked("/search")} == {"the grey heron", "egret", "ibis"}


def test_a_source_that_is_down_is_left_alone(routing):
    router, servers = routing(a={})
    servers["a"].routes["/search"] = 500, {}, b""
    assert [asked(router, word) for word in ("heron", "egret", "stork")] == [["a"], ["a"], []]
