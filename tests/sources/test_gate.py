import gzip
import threading
import time
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.certificates import self_signed
from workstation.core.errors import Cancelled, SettingsError
from workstation.sources import gate
from workstation.sources.gate import Call, Key, Permit
from workstation.sources.source import SourceFailed, in_seconds


def get(net, url, own=None, *, deadline=None, key=None, open_web=True, **call):
    permit = Permit("it", own or url, open_web, key)
    return net.gate.fetch(Call(url, **call), permit, deadline or in_seconds(30), lambda reply: reply.body)


def redirect(to):
    return 302, {"Location": to}, b""


@pytest.mark.parametrize("host", ["127.0.0.1", "innocent.test", "INNOCENT.test.", "user:word@innocent.test"])
def test_neither_a_result_nor_a_redirect_reaches_another_local_service(network, serve, host):
    engine, local, net = serve(), serve(), network()
    local.routes["/admin"] = "secret"
    engine.routes["/hop"] = redirect(f"http://{host}:{local.port}/admin")
    for url in (f"http://{host}:{local.port}/admin", f"{engine.url}/hop"):
        with pytest.raises(SourceFailed, match="private address"):
            get(net, url, engine.url, is_page=True)
    assert local.seen == []
    assert sum(not one.sent and "private address" in one.outcome for one in net.log) == 2


def test_a_redirect_cannot_lead_to_a_file(network, server, tmp_path):
    (tmp_path / "note.txt").write_text("secret")
    server.routes["/hop"] = redirect((tmp_path / "note.txt").as_uri())
    with pytest.raises(SourceFailed, match="not an http or https address"):
        get(network(), f"{server.url}/hop")


@pytest.mark.parametrize("url", ["", "http://", "http://[", "//x.test/", "http://x.test:port/", "http://x.test:99999/"])
def test_a_broken_address_is_refused(network, server, url):
    with pytest.raises(SourceFailed, match="not an http or https address"):
        get(network(), url, server.url)


def test_a_setting_allows_another_host_and_what_it_gives_is_private(network, serve):
    engine, files = serve(), serve()
    files.routes["/a"] = "hello"
    net = network(allow_hosts=(f"files.test:{files.port}",))
    call, permit = Call(f"http://files.test:{files.port}/a"), Permit("it", engine.url)
    assert net.gate.fetch(call, permit, in_seconds(9), lambda reply: (reply.body, reply.private)) == (b"hello", True)
    with pytest.raises(SourceFailed, match="private address"):
        get(network(allow_hosts=("files.test",)), call.url, engine.url)


def test_a_name_is_looked_up_once_and_that_address_is_used(network, server, names):
    server.routes["/a"] = "hello"
    assert get(network(), f"http://site.test:{server.port}/a") == b"hello"
    assert names == ["site.test"]
    assert server.seen[0].headers["host"] == f"site.test:{server.port}"


def test_a_trusted_sources_results_lead_to_no_other_host(network, serve, names):
    wiki, other = serve(), serve()
    with pytest.raises(SourceFailed, match="not the source's own host"):
        get(network(), f"http://other.test:{other.port}/a", wiki.url, open_web=False)
    assert names == []


def test_a_key_goes_to_its_own_host_only_and_is_never_logged(network, serve, caplog):
    api, other = serve(), serve()
    other.routes["/b"] = "fine"
    api.routes["/a"] = lambda seen: redirect(f"{other.url}/b?echo={seen.params.get('key')}")
    api.routes["/echo"] = lambda seen: {"next": seen.target}
    net = network(allow_hosts=(f"127.0.0.1:{other.port}",))
    with caplog.at_level("DEBUG"):
        assert get(net, f"{api.url}/a", key=Key("s3cr3t/+", parameter="key")) == b"fine"
        get(net, f"{api.url}/a", key=Key("s3cr3t/+", "X-Key"))
        echoed = get(net, f"{api.url}/echo", key=Key("s3cr3t/+", parameter="key"))
    assert api.seen[0].params["key"] == api.seen[1].headers["x-key"] == "s3cr3t/+"
    assert "s3cr3t" not in f"{other.everything} {list(net.log)} {caplog.text} {echoed}"


def test_no_cookie_is_kept_and_no_proxy_variable_is_obeyed(network, serve, monkeypatch):
    site, proxy = serve(), serve()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    site.routes |= {"/a": (302, {"Location": "/b", "Set-Cookie": "who=1"}, b""), "/b": "hello"}
    assert get(network(), f"{site.url}/a") == b"hello"
    assert "cookie" not in site.seen[1].headers and proxy.seen == []


def test_the_configured_proxy_serves_public_addresses_only(network, serve, monkeypatch):
    own, proxy = serve(), serve()
    own.routes["/a"], proxy.routes["/a"] = "direct", "by proxy"
    net, public = network(proxy=proxy.url), f"http://site.test:{own.port}/a"
    assert get(net, f"{own.url}/a") == b"direct"
    with pytest.raises(SourceFailed, match="private address"):
        get(net, public, own.url)
    monkeypatch.setattr(gate, "is_public", lambda address: True)
    assert get(net, public, own.url) == b"by proxy"
    assert [one.target for one in proxy.seen] == [public]


def test_https_checks_the_name_and_not_the_address(network, serve, tmp_path):
    context = self_signed("wiki.test", file := tmp_path / "ca.pem")
    (wiki := serve(tls=context)).routes["/a"] = "hello"
    assert get(network(ca_file=str(file)), f"https://wiki.test:{wiki.port}/a", private=True) == b"hello"
    for net, host in ((network(), "wiki.test"), (network(ca_file=str(file)), "other.test")):
        with pytest.raises(SourceFailed, match="certificate"):
            get(net, f"https://{host}:{wiki.port}/a")
    with pytest.raises(SettingsError, match="ca_file"):
        network(ca_file=str(tmp_path / "none.pem"))


def test_redirects_are_limited(network, server):
    server.routes["/a"] = redirect("/a")
    with pytest.raises(SourceFailed, match="redirects more than 3 times"):
        get(network(redirects=3), f"{server.url}/a")
    assert len(server.seen) == 4


def endless(start, piece, pause):
    def reply(seen):
        yield start
        while True:
            yield piece
            time.sleep(pause)

    return reply


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((200, {}, b"x" * 200_000), "over the limit of 0.1 MB"),
        (endless(b"HTTP/1.0 200 OK\r\n\r\n", b"x" * 9000, 0), "over the limit of 0.1 MB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 20_000_000)), "unpacks to over the limit of 1 MB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"hello" * 99)[:-12]), "damaged"),
        ((200, {"Content-Encoding": "br"}, b"x"), "not asked for"),
        ((200, {"Content-Length": 99}, b"half"), "broke off"),
        (endless(b"HTTP/1.0 200 OK\r\n\r\n", b"x", 0.02), "in time"),
        (endless(b"HTTP/1.0 200 OK\r\nSlow: ", b"x", 0.02), "in time"),
        ((500, {}, b""), "answered 500"),
    ],
    ids=["declared", "endless", "bomb", "cut gzip", "brotli", "cut", "slow body", "slow header", "error"],
)
def test_a_reply_past_a_limit_is_given_up(network, server, reply, reason):
    server.routes["/a"] = reply
    net = network(megabytes=0.1, unpacked_megabytes=1, seconds=0.4 if reason == "in time" else 30)
    with pytest.raises(SourceFailed, match=reason):
        get(net, f"{server.url}/a")


@pytest.mark.parametrize("packed", [gzip.compress(b"hello"), zlib.compress(b"hello"), zlib.compress(b"hello")[2:-4]])
def test_packed_replies_are_read(network, server, packed):
    server.routes["/a"] = 200, {"Content-Encoding": "gzip" if packed[0] == 0x1F else "deflate"}, packed
    assert get(network(), f"{server.url}/a") == b"hello"


def test_a_request_is_logged_before_it_leaves_and_can_be_stopped(network, server):
    net, stopping, logged = network(), threading.Event(), []

    def reply(seen):
        logged.extend(net.log)
        stopping.set()
        return endless(b"HTTP/1.0 200 OK\r\n\r\n", b"x", 0.02)(seen)

    server.routes["/a"] = reply
    with pytest.raises(Cancelled):
        get(net, f"{server.url}/a", deadline=in_seconds(30, stopping))
    assert [one.url for one in logged] == [f"{server.url}/a"]
    assert [one.outcome for one in net.log] == ["was stopped"]


def test_requests_to_one_host_keep_their_distance(network, server):
    net, began = network(host_interval=0.15), time.monotonic()
    server.routes["/a"] = "hello"
    threads = [threading.Thread(target=get, args=(net, f"{server.url}/a?n={n}")) for n in range(4)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert all(seen.at - began >= 0.15 * n for n, seen in enumerate(sorted(server.seen, key=lambda one: one.at)))
    assert len(server.seen) == 4


def test_a_gateways_error_gets_one_more_try(network, server):
    server.routes["/a"] = 502, {}, b""
    with pytest.raises(SourceFailed, match="502"):
        get(network(), f"{server.url}/a")
    assert len(server.seen) == 2


def test_retry_after_is_waited_out(network, server):
    server.routes["/a"] = lambda seen: (429, {"Retry-After": 1}, b"") if len(server.seen) == 1 else "hello"
    assert get(network(), f"{server.url}/a") == b"hello"
    assert server.seen[1].at - server.seen[0].at >= 1


@pytest.mark.parametrize(
    "later", ["3600", format_datetime(datetime.now(UTC) + timedelta(1), usegmt=True)], ids=["s", "d"]
)
def test_a_long_retry_after_closes_the_whole_host(network, server, later):
    net, server.routes["/a"] = network(), (503, {"Retry-After": later}, b"")
    for path in "ab":
        with pytest.raises(SourceFailed, match="asks for a pause"):
            get(net, f"{server.url}/{path}")
    assert len(server.seen) == 1


def test_robots_txt_is_read_once_and_holds_after_a_redirect(network, server):
    server.routes |= {"/robots.txt": "User-agent: *\nDisallow: /closed", "/open": "hello", "/hop": redirect("/closed")}
    net = network()
    assert get(net, f"{server.url}/open", is_page=True) == b"hello"
    for path in ("closed", "hop"):
        with pytest.raises(SourceFailed, match=r"robots\.txt"):
            get(net, f"{server.url}/{path}", is_page=True)
    assert [one.path for one in server.seen] == ["/robots.txt", "/open", "/hop"]


def test_a_site_whose_robots_txt_fails_is_left_alone(network, server):
    server.routes |= {"/robots.txt": (500, {}, b""), "/a": "hello"}
    with pytest.raises(SourceFailed, match="left alone"):
        get(network(), f"{server.url}/a", is_page=True)
    assert not server.asked("/a")


def test_the_cache_serves_the_next_run_until_it_expires(network, server):
    server.routes["/a"], url = "hello", f"{server.url}/a"
    get(network(), url)
    assert get(second := network(), url) == b"hello"
    assert len(server.seen) == 1
    assert [(one.sent, one.outcome) for one in second.log] == [(False, "from the cache")]
    get(network(cache_hours=1e-9), url)
    assert len(server.seen) == 2


def test_what_is_private_empty_or_no_store_is_not_cached(network, server):
    server.routes |= {"/a": "hello", "/empty": "", "/b": (200, {"Cache-Control": "no-store"}, b"hello")}
    for _ in range(2):
        get(network(), f"{server.url}/a", private=True)
        get(network(), f"{server.url}/empty")
        get(network(), f"{server.url}/b")
    assert len(server.seen) == 6


def test_the_cache_is_no_way_round_the_guard(network, serve):
    wiki, engine = serve(), serve()
    wiki.routes["/a"] = "secret"
    get(network(), f"{wiki.url}/a")
    with pytest.raises(SourceFailed, match="private address"):
        get(network(), f"{wiki.url}/a", engine.url)


def test_a_damaged_cache_is_replaced(network, server, tmp_path):
    (tmp_path / "cache.sqlite3").write_bytes(b"not a database" * 99)
    server.routes["/a"] = "hello"
    assert get(network(), f"{server.url}/a") == b"hello"


def test_an_unknown_name_is_a_failure_of_the_source(network):
    with pytest.raises(SourceFailed, match="is not known"):
        get(network(), "http://nowhere.invalid/")
