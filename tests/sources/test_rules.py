"""The rules that need no server. Addresses are only classified here: nothing is sent to them."""

import pytest

from workstation.api.sources import possible_destinations
from workstation.core.errors import SettingsError, UsageError
from workstation.core.settings.load import load_settings
from workstation.sources.addresses import is_public, site_of
from workstation.sources.choice import choose
from workstation.sources.robots import parse_robots

PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 192.0.0.99 224.0.0.1
255.255.255.255 ::1 :: fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.22.33.44", "172.32.0.1", "2a00::1", "::ffff:11.22.33.44", "64:ff9b::b16:212c"])
def test_public_addresses(address):
    assert is_public(address)


def test_sites():
    assert site_of("https://www.example.com/a") == site_of("http://news.example.com:8080/b") == "example.com"
    assert site_of("https://a.example.co.uk/") == "example.co.uk"
    assert site_of("https://one.github.io/") != site_of("https://two.github.io/")


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("User-agent: *\nDisallow:", "/a", True),
        ("\ufeffuser-agent: * # all\r\ndisallow: /", "/a", False),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b/c", True),
        ("User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b/c", False),
        ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", True),
        ("User-agent: *\nDisallow: /*.pdf$", "/x/y.pdf", False),
        ("User-agent: *\nDisallow: /*.pdf$", "/x/y.pdf?page=1", True),
        ("User-agent: *\nDisallow: /$", "/a", True),
        ("User-agent: *\nDisallow: /größe", "/gr%C3%B6%C3%9Fe", False),
        ("User-agent: other\nDisallow: /\n\nUser-agent: *\nDisallow: /b", "/a", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: Workstation\nDisallow:", "/a", True),
        ("User-agent: workstation\nUser-agent: other\nDisallow: /", "/a", False),
        ("User-agent: *\nDisallow: /" + "*a" * 200 + "b", "/" + "a" * 2000, True),
    ],
    ids=range(13),
)
def test_robots(rules, path, allowed):
    assert parse_robots(rules.encode()).allows(path) is allowed


def test_an_encoded_star_is_no_wildcard_and_a_delay_does_not_part_two_agents():
    robots = parse_robots(b"User-agent: *\nCrawl-delay: 1\nUser-agent: other\nDisallow: /a%2Ab")
    assert not robots.allows("/a*b") and not robots.allows("/a%2Ab") and robots.allows("/axb")


def test_crawl_delay():
    assert parse_robots(b"User-agent: *\nCrawl-delay: 2.5\nCrawl-delay: inf\nCrawl-delay: soon").delay == 2.5


def settings(home, text):
    (home / "config.toml").write_text(text)
    return load_settings(home)


ALL = """
sources.web = { kind = "searxng", url = "http://search.test:8888" }
sources.papers = { kind = "openalex", enabled = false }
sources.wiki = { kind = "mediawiki", url = "https://wiki.test/w/api.php", trusted = true }
sources.shop = { kind = "sqlite", path = "shop.db" }
"""


def test_nothing_is_on_until_it_is_switched_on(home):
    assert choose({}, web=False) == {}
    sources = settings(home, ALL).sources
    assert list(choose(sources, web=False)) == ["wiki", "shop"]
    assert list(choose(sources, web=True)) == ["web", "wiki", "shop"]
    assert list(choose(sources, web=True, narrowed=True)) == ["web"]
    assert list(choose(sources, web=False, names=["papers"], narrowed=True)) == ["papers"]
    with pytest.raises(UsageError, match="There are: web, papers"):
        choose(sources, web=False, names=["paper"])


def test_the_default_engine_is_only_for_those_who_configured_no_outside_source(home):
    assert [one.kind for one in choose({}, web=True).values()] == ["duckduckgo"]
    disabled = settings(home, 'sources.web = { kind = "searxng", url = "http://search.test", enabled = false }')
    with pytest.raises(UsageError, match="disabled"):
        choose(disabled.sources, web=True)


def test_every_possible_host_is_listed(home):
    listed = possible_destinations(settings(home, f'network.proxy = "http://me:word@proxy.test:3128"\n{ALL}'))
    assert {(one.host, one.trusted, one.when) for one in listed} == {
        ("search.test:8888", False, "with --web"),
        ("the public pages that its results lead to", False, "with --web"),
        ("api.openalex.org", False, "with --source papers"),
        ("wiki.test", True, "in every run"),
        ("proxy.test:3128", False, "for every public address"),
    }


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('url = "http://a.test"', "sources.x.kind is missing"),
        ('kind = "google"', "must be one of"),
        ('kind = "searxng"', "sources.x.url is missing"),
        ('kind = "searxng"\nurl = "a.test:8888"', "starts with http"),
        ('kind = "searxng"\nurl = "http://me:hunter2@a.test"', "must not hold a password"),
        ('kind = "searxng"\nurl = "http://a.test"\ntrusted = true', "passes queries on"),
        ('kind = "openalex"\nkey_env = "sk-hunter2"', "not the key"),
        ('kind = "sqlite"', "path is missing"),
        ('kind = "api"\nurl = "http://a.test"', "where the query goes"),
        ('kind = "api"\nurl = "http://a.test"\nparameters.q = "{query}"', "text or url"),
        ('kind = "openalex"\nfields.titel = "x"', "has no titel"),
    ],
)
def test_a_bad_table_is_named(home, table, problem):
    with pytest.raises(SettingsError, match=problem) as raised:
        settings(home, f"[sources.x]\n{table}")
    assert "config.toml" in str(raised.value) and "hunter2" not in str(raised.value)
