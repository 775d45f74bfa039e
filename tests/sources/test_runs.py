"""Whole runs with sources: what they answer, what they tell, and what they keep."""

import json
import os
import subprocess
import sys
import time

import pytest

from tests.sources.servers import page, searxng
from tests.sources.shop import make_shop
from workstation.api.types import Searched, Steering
from workstation.core.errors import Cancelled, UsageError, WorkstationError

PAGES = {
    "Veldt Bridge": "The Veldt Bridge crosses the river Ome. The Veldt Bridge was designed by Annika Sorrel.",
    "Annika Sorrel": "Annika Sorrel was a civil engineer. She was born in Tarnmouth in 1880.",
}
CHAIN = "Where was the designer of the Veldt Bridge born?"
LENGTH = "How long is the Veldt Bridge?"
SHOP = '[sources.shop]\nkind = "sqlite"\npath = "shop.db"\n'


def config(server, name="web"):
    return f'[sources.{name}]\nkind = "searxng"\nurl = "{server.url}"\n'


def test_a_chain_on_the_web_is_followed_logged_and_kept_for_use_offline(station, server):
    workstation = station(config(searxng(server, PAGES)), network="cache_hours = 0")
    run = workstation.research(CHAIN, web=True)
    assert run.answer == "Tarnmouth"
    cited = [one for one in run.to_json()["sources"] if one["cited"]]
    assert {one["url"] for one in cited} == {f"{server.url}/veldt", f"{server.url}/annika"}
    assert all(one["path"] is None and one["retrieved"] for one in cited) and "retrieved 20" in run.report
    assert sorted(one.url for one in run.requests) == sorted(server.url + one.target for one in server.seen)

    server.routes, server.seen = {}, []
    for evidence in (one for claim in workstation.runs.load(run.id).claims for one in claim.evidence):
        kept = workstation.sources.snapshot(run.id, evidence.passage.document.id)
        assert kept.text[evidence.start : evidence.end] == evidence.quote
    *_, resumed = workstation.resume(run.id)
    assert (resumed.run.report, resumed.run.requests, server.seen) == (run.report, run.requests, [])
    workstation.runs.delete(run.id)
    assert workstation._store.requests(run.id) == []


def test_a_run_that_is_cut_off_keeps_its_log_and_fetches_nothing_twice(station, server):
    workstation, steering = station(config(searxng(server, PAGES)), network="cache_hours = 0"), Steering()
    with pytest.raises(Cancelled):
        for event in workstation.stream(CHAIN, web=True, steering=steering):
            if isinstance(event, Searched):
                steering.abandon()
    assert len(workstation.sources.requests("last")) == len(server.seen) == 3
    *_, resumed = workstation.resume("last")
    assert resumed.run.answer == "Tarnmouth"
    assert len({one.target for one in server.asked("/search")}) == len(server.asked("/search"))
    assert len(server.asked("/veldt")) == 1


def origins(station, serve, texts, hosts):
    engine, sites = serve(), serve()
    sites.routes |= {f"/{n}": page(f"Report {'ABC'[n]}", text) for n, text in enumerate(texts)}
    searxng(engine, {}, [f"http://{host}:{sites.port}/{n}" for n, host in enumerate(hosts)])
    allowed = json.dumps([f"{host}:{sites.port}" for host in hosts])
    claim = station(config(engine), network=f"allow_hosts = {allowed}").research(LENGTH, web=True).claims[0]
    assert len(claim.evidence) == 2
    return claim.origins


def test_one_site_is_one_origin_and_so_is_one_syndicated_text(station, serve):
    own = ["The Veldt Bridge is 412 metres long.", "Surveyors found that the length of the Veldt Bridge is 412 metres."]
    wire = f"Engineers finished their survey of the old river crossing on Monday after a week of rain. {own[0]}"
    assert origins(station, serve, own, ["one.test", "two.test"]) == 2
    assert origins(station, serve, own, ["www.one.test", "news.one.test"]) == 1
    assert origins(station, serve, [wire, wire], ["one.test", "two.test"]) == 1


def test_the_library_and_the_web_are_set_against_each_other(station, server):
    # A page so long, and named after the subject, would be taken for the one place to look.
    filler = [f"Paragraph {n} tells of the weather and the town in that year. " * 8 for n in range(120)]
    searxng(server, {"Veldt Bridge": ""}).routes["/veldt"] = page(
        "Veldt Bridge", "The Veldt Bridge is 412 metres long.", *filler
    )
    workstation = station(config(server), {"survey.md": "# Survey\n\nThe Veldt Bridge is 380 metres long."})
    (conflict,) = workstation.research(LENGTH, web=True).conflicts
    assert {bool(side.evidence[0].passage.document.url) for side in conflict.sides} == {True, False}


def test_sources_that_are_down_or_empty_are_noted_and_the_run_goes_on(station, serve):
    down, empty = serve(), searxng(serve(), {})
    down.close()
    notes = {"survey.md": "# Survey\n\nThe Veldt Bridge is 380 metres long."}
    workstation = station(config(down, "a") + config(empty, "b") + SHOP, notes)
    run = workstation.research(LENGTH, web=True)
    assert "380 metres" in run.answer
    for said in ("“a” could not be reached", "“b” found nothing", "“shop” has no file"):
        assert run.report.count(said) == 1
    missed = workstation.research("Who painted the Orlo Tower?", web=True).report.partition("What was not found")[2]
    assert "Searched 1 document, “a” (" in missed and "“b” (" in missed


def test_the_query_limit_holds_for_each_source(station, server):
    station(config(searxng(server, PAGES)) + "max_queries = 1").research(CHAIN, web=True)
    assert len(server.asked("/search")) == 1


def test_wrapping_up_does_not_wait_for_a_source(station, server):
    steering = Steering()
    server.routes["/search"] = lambda seen: steering.wrap_up() or time.sleep(5) or ""
    run = station(config(server)).research(LENGTH, web=True, steering=steering)
    assert run.stop_reason == "user" and len(run.requests) == 1


def test_a_key_is_nowhere_in_the_home(station, server, home, monkeypatch):
    monkeypatch.setenv("MY_KEY", "hunter2hunter2")
    server.routes["/find"] = lambda seen: [{"text": f"The Veldt Bridge is 412 metres long. You asked {seen.target}"}]
    table = f"""[sources.x]\nkind = "api"\nurl = "{server.url}/find"\nparameters.q = "{{query}}"\nfields.text = "text"
        key_env = "MY_KEY"\nkey_parameter = "key"\nprivate = false"""
    workstation = station(table)
    run = workstation.research(LENGTH, sources=["x"])
    assert "412 metres" in run.answer and "hunter2" in server.everything
    kept = [workstation.sources.snapshot(run.id, one.document.id) for one in run.sources]
    assert "hunter2" not in f"{run} {kept} {workstation.runs.trace(run.id)}"
    assert not any(b"hunter2" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_database_answers_with_rows_and_with_totals(station, home):
    make_shop(home / "shop.db")
    workstation = station(SHOP)
    row = workstation.research("Who is the account manager of Umber Press?")
    assert row.answer == "Ilse Varga" and "shop.db, table customers, id 3" in row.report
    total = workstation.research("What was the total amount of orders in 2024?")
    assert total.answer == "2,130.50" and "SELECT sum(orders.amount) FROM orders WHERE" in total.report
    assert workstation.runs.changed_sources(total) == {}
    assert workstation.research("How many orders were not delivered?").answer != "1"
    assert set(workstation.runs.quoting([str(home / "shop.db")])) >= {row.id, total.id}


def test_in_leaves_the_database_out(station, home, tmp_path):
    make_shop(home / "shop.db")
    (tmp_path / "a.md").write_text("Nothing of note.")
    assert station(SHOP).research("How many orders are there?", within=tmp_path).status == "not_found"


def test_a_file_and_a_url_are_read_for_one_run(station, server, tmp_path):
    server.routes["/annika"] = page("Annika Sorrel", PAGES["Annika Sorrel"])
    (file := tmp_path / "bridge.md").write_text(f"# Veldt Bridge\n\n{PAGES['Veldt Bridge']}")
    workstation = station()
    run = workstation.research(CHAIN, documents=[file, f"{server.url}/annika"])
    assert run.answer == "Tarnmouth" and [one.source for one in run.requests] == ["document"]
    file.unlink()
    assert list(workstation.resume(run.id))[-1].run.answer == "Tarnmouth" and len(server.seen) == 1
    with pytest.raises(WorkstationError, match="is empty"):
        workstation.research(CHAIN)
    with pytest.raises(UsageError, match="There is no file"):
        workstation.research(CHAIN, documents=[file])
    with pytest.raises(WorkstationError, match="answered 404"):
        workstation.research(CHAIN, documents=[f"{server.url}/gone"])


def command(*arguments, **options):
    program = [sys.executable, "-c", "from workstation.cli.main import main; main()", *arguments]
    return subprocess.run(program, text=True, timeout=200, check=True, **{"stdout": subprocess.PIPE, **options}).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_command_line_asks_on_a_terminal_and_refuses_elsewhere(station, server):
    """These processes have no stub resolver. Their one source is an address, and its results lead only to itself."""
    import pty

    notes = {
        "a.md": "# Mill Footbridge\n\nThe designer of the Mill Footbridge is Annika Sorrel.",
        "b.md": "# Tea\n\nTea is at four.",
    }
    station(config(searxng(server, PAGES)), notes).close()
    question = "Where was the designer of the Mill Footbridge born?"
    piped = json.loads(command("ask", question, "--web", "--no-llm", "--json", input="y\n"))
    assert piped["requests"] and "annika" not in server.everything

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    approved = json.loads(command("resume", "last", "--no-llm", "--json", stdin=terminal, stderr=terminal))
    assert "Annika Sorrel" in os.read(keyboard, 99_999).decode().partition("[y/N]")[0]
    os.close(keyboard), os.close(terminal)
    assert approved["answer"] == "Tarnmouth"
    assert "Annika+Sorrel" in command("show", "last", "--full")
    number = next(one["n"] for one in approved["sources"] if one["url"])
    assert PAGES["Annika Sorrel"] in command("show", "last", "--snapshot", str(number))
