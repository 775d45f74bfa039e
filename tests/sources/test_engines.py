"""Each source against a server that speaks its documented format."""

import json
import random
import threading
from contextlib import suppress
from urllib.parse import parse_qs, quote

import pytest

from tests.sources.servers import page, pdf, searxng
from workstation.sources.source import SourceFailed, in_seconds


def search(source, query="heron", seconds=60):
    return source.search(query, in_seconds(seconds), private=False)


def texts(found):
    return [one.spans[-1].text for one in found.snapshots]


def test_searxng_reads_pages_and_pdfs_and_tells_what_it_could_not(network, server, tmp_path):
    links = [f"{server.url}/{name}" for name in ("heron", "paper", "latin", "gone")] + [tmp_path.as_uri()]
    searxng(server, {"Heron": "Herons nest in colonies."}, links)
    server.routes["/paper"] = 200, {"Content-Type": "application/pdf"}, pdf("A heron stands a metre tall.")
    server.routes["/latin"] = 200, {"Content-Type": "text/plain; charset=koi8-r"}, "Цапля ест рыбу.".encode("koi8-r")
    found = search(network().source("searxng", url=server.url))
    assert texts(found) == ["Herons nest in colonies.", "A heron stands a metre tall.", "Цапля ест рыбу."]
    heron, paper, _ = found.snapshots
    assert (heron.document.url, heron.document.path, heron.document.private) == (links[0], None, False)
    assert paper.spans[0].place.page == 1 and paper.document.meta.date is None and paper.retrieved
    assert "404" in found.skipped[0] and "not an http" in found.skipped[1]


def test_pages_are_fetched_side_by_side_and_only_once(network, server):
    meeting = threading.Barrier(3, timeout=20)

    def wait_for_the_others(seen):
        meeting.wait()
        return page("Bird", f"This is page {seen.path}.")

    searxng(server, {}, [f"{server.url}/{name}" for name in "abc"])
    server.routes |= {f"/{name}": wait_for_the_others for name in "abc"}
    source = network(cache_hours=0).source("searxng", url=server.url)
    assert texts(search(source)) == texts(search(source, "egret")) == [f"This is page /{name}." for name in "abc"]
    assert len(server.asked("/a")) == 1


def test_one_slow_page_does_not_lose_the_others(network, server):
    never = threading.Event()
    searxng(server, {"Heron": "Herons nest in colonies."}, [f"{server.url}/slow", f"{server.url}/heron"])
    server.routes["/slow"] = lambda seen: never.wait(9) and ""
    found = search(network().source("searxng", url=server.url), seconds=2.5)
    never.set()
    assert texts(found) == ["Herons nest in colonies."] and "in time" in found.skipped[0]


def test_searxng_pages_on_and_is_sent_no_command(network, server):
    def results(seen):
        number = int(seen.params["pageno"])
        return {"results": [{"url": f"{server.url}/{number}-{n}"} for n in range(10 if number == 1 else 3)]}

    server.routes["/sx/search"] = results
    source = network(results_per_query=30).source("searxng", url=f"{server.url}/sx/", parameters={"language": "de"})
    assert len(search(source, "!!g heron :fr <3 wow!").skipped) == 13
    assert [one.params for one in server.asked("/sx/search")] == [
        {"language": "de", "q": "g heron fr 3 wow!", "format": "json", "pageno": number} for number in "12"
    ]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((403, {}, b""), "search.formats"),
        ({"results": [], "unresponsive_engines": [["brave", "timeout"]]}, "brave: timeout"),
        ("<html>Sign in</html>", "did not answer with JSON"),
        ({"hits": []}, "as SearXNG does"),
    ],
)
def test_searxng_failures_are_told_from_no_results(network, server, reply, reason):
    server.routes["/search"] = reply
    with pytest.raises(SourceFailed, match=reason):
        search(network().source("searxng", url=server.url))


def test_duckduckgo(network, server):
    wrapped = f"//duckduckgo.com/l/?uddg={quote(server.url + '/b', safe='')}&amp;rut=1"
    server.routes |= {"/a": page("A", "The first page."), "/b": page("B", "The second page.")}
    server.routes["/html/"] = "".join(
        f'<div class="result {kind}"><h2><a class="result__a" href="{link}">Title</a></h2></div>'
        for kind, link in (("result--ad", f"{server.url}/ad"), ("web-result", f"{server.url}/a"), ("", wrapped))
    )
    net = network(cache_hours=0)
    source = net.source("duckduckgo", url=f"{server.url}/html/")
    assert texts(search(source, "grey heron")) == ["The first page.", "The second page."]
    assert parse_qs(server.seen[0].body) == {"q": ["grey heron"]} and next(iter(net.log)).body == "q=grey+heron"
    assert not server.asked("/ad")
    server.routes["/html/"] = '<div class="no-results">No results.</div>'
    assert search(source).snapshots == ()
    for reply, reason in (((202, {}, b""), "turning programs away"), ("", "no results")):
        server.routes["/html/"] = reply
        with pytest.raises(SourceFailed, match=reason):
            search(source)


def test_openalex(network, server, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "letmein")
    work = {
        "id": "https://openalex.test/W1",
        "doi": "https://doi.org/10.5555/heron",
        "display_name": "Diet of <i>Ardea</i>",
        "publication_date": "2021-06-01",
        "authorships": [{"author": {"display_name": "A. Reed"}}, {"author": {"display_name": "B. Marsh"}}],
        "abstract_inverted_index": {"eat": [1, 4], "Herons": [0], "fish.": [2], "They": [3], "frogs.": [5]},
    }
    pages = {"1": [{**work, "doi": None, "abstract_inverted_index": None}], "2": [work], "3": []}
    server.routes["/works"] = lambda seen: {"meta": {"count": 2}, "results": pages[seen.params["page"]]}
    (paper,) = search(network().source("openalex", url=f"{server.url}/works"), "What do herons eat?").snapshots
    meta = paper.document.meta
    assert paper.text.strip() == "Herons eat fish. They eat frogs."
    assert (meta.title, meta.date, meta.doi) == ("Diet of Ardea", "2021-06-01", "10.5555/heron")
    assert meta.authors == ("A. Reed", "B. Marsh") and "source site" not in meta.fields
    assert (server.seen[0].params["search"], server.seen[0].params["api_key"]) == ("What do herons eat", "letmein")


@pytest.mark.parametrize("wrap", [lambda html: html, lambda html: {"*": html}], ids=["version 2", "version 1"])
def test_mediawiki(network, server, wrap):
    def api(seen):
        if seen.params["action"] == "parse":
            return {"parse": {"text": wrap(f"<div><p>All about {seen.params['page']}.</p></div>")}}
        if "sroffset" in seen.params:
            return {"query": {"search": [{"title": "Q&A/Tea", "timestamp": "2024-02-03T10:00:00Z"}]}}
        return {"continue": {"sroffset": 1}, "query": {"search": [{"title": "On call"}]}}

    server.routes["/w/api.php"] = api
    found = search(network().source("mediawiki", url=f"{server.url}/w/api.php"))
    assert texts(found) == ["All about On call.", "All about Q&A/Tea."]
    document = found.snapshots[1].document
    assert document.url == f"{server.url}/w/index.php?title=Q%26A/Tea"
    assert document.meta.date == "2024-02-03" and document.private
    assert "workstation" in server.seen[0].headers["user-agent"]


def test_mediawiki_is_sent_keywords_for_the_whole_text(network, server):
    server.routes["/api.php"] = {"query": {"search": []}}
    search(network().source("mediawiki", url=f"{server.url}/api.php"), "Who is on call at the depot?")
    assert (server.seen[0].params["srsearch"], server.seen[0].params["srwhat"]) == ("call depot", "text")


def test_openalex_names_its_key_when_the_allowance_is_spent(network, server):
    server.routes["/works"] = (429, {}, b"")
    with pytest.raises(SourceFailed, match="OPENALEX_API_KEY"):
        search(network().source("openalex", url=f"{server.url}/works"))


def test_mediawiki_reports_an_error_under_status_200(network, server):
    server.routes["/api.php"] = {"error": {"code": "readapidenied", "info": "You need read permission."}}
    with pytest.raises(SourceFailed, match="You need read permission"):
        search(network().source("mediawiki", url=f"{server.url}/api.php"))


DESCRIBED = {
    "method": "POST",
    "parameters": {"query": {"match": "{query}"}, "size": "{limit}", "from": "{offset}"},
    "results": "hits.hits",
    "fields": {"title": "doc.name", "text": "doc.body", "url": "/tickets/{id}", "date": "doc.when"},
    "key_env": "TICKETS_KEY",
}


def test_any_json_api(network, server, monkeypatch):
    monkeypatch.setenv("TICKETS_KEY", "letmein\n")
    hits = [{"id": 7, "doc": {"name": "Leak", "body": "The <b>roof</b> leaks \ud800.", "when": 1700000000}}, None, 5]
    server.routes["/find"] = {"hits": {"hits": hits}}
    found = search(network().source("api", url=f"{server.url}/find", **DESCRIBED), 'a "roof" {limit}')
    assert texts(found) == ["The roof leaks ?."]
    assert (found.snapshots[0].document.url, found.snapshots[0].document.meta.date) == (
        f"{server.url}/tickets/7",
        "2023-11-14",
    )
    # The second page is the same as the first, which ends the paging.
    assert [json.loads(one.body) for one in server.seen] == [
        {"query": {"match": 'a "roof" {limit}'}, "size": 5, "from": offset} for offset in (0, 3)
    ]
    assert server.seen[0].headers["authorization"] == "Bearer letmein"


@pytest.mark.parametrize(("reply", "reason"), [((401, {}, b""), "key in TICKETS_KEY"), ({"data": []}, "hits.hits")])
def test_an_api_failure_names_its_fix(network, server, reply, reason):
    server.routes["/find"] = reply
    with pytest.raises(SourceFailed, match=reason):
        search(network().source("api", url=f"{server.url}/find", **DESCRIBED))


def test_any_json_at_all_is_a_result_or_a_failure(network, server):
    chance, net = random.Random(2), network(cache_hours=0)
    keys = """results query search title url doi id display_name abstract_inverted_index publication_date authorships
        parse text continue sroffset unresponsive_engines""".split()  # noqa: SIM905
    leaves = [None, True, -1, 1e308, "", "Some text.", "2024-99-99", "\ud800", "http://[", "/a\0", "<b>", "{x}"]

    def anything(depth):
        if not depth or chance.random() < 0.15:
            return chance.choice(leaves)
        if chance.random() < 0.4:
            return [anything(depth - 1) for _ in range(2)]
        return {key: anything(depth - 1) for key in chance.sample(keys, 8)}

    def reply(seen):
        results = [anything(2) for _ in range(3)]
        return {"results": results, "query": {"search": results}, "parse": anything(2), "continue": anything(1)}

    server.routes["/search"], found = reply, []
    for kind in ["searxng", "openalex", "mediawiki"] * 12:
        with suppress(SourceFailed):
            found += search(net.source(kind, url=f"{server.url}/search")).snapshots
    assert found and all(one.text.encode() and one.document.meta.date != "2024-99-99" for one in found)


def test_an_api_without_text_has_its_pages_fetched(network, server):
    server.routes |= {"/find": [{"link": "/a"}, {"link": "javascript:x()"}], "/a": page("A", "The page itself.")}
    source = network().source("api", url=f"{server.url}/find", parameters={"q": "{query}"}, fields={"url": "link"})
    assert texts(search(source)) == ["The page itself."]
