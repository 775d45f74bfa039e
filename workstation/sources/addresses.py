"""Which addresses a request may go to, and which of them are one site."""

import ipaddress
import socket
from collections.abc import Sequence
from urllib.parse import urlsplit

Endpoint = tuple[str, int]

_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# Older versions of Python call most of this range of protocol assignments global.
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")
# Under a country's domain these hold registrations, as in example.co.uk.
_SECOND_LEVEL = frozenset({"ac", "co", "com", "edu", "go", "gob", "gouv", "gov", "ne", "net", "nhs", "or", "org"})
_SHARED_HOSTS = frozenset({"blogspot.com", "github.io", "readthedocs.io", "substack.com", "wordpress.com"})


def resolve(host: str, port: int) -> list[str]:
    """The only place where a source's name is looked up. Raises `OSError`."""
    return list(dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)))


def is_public(address: str) -> bool:
    """False for loopback, private, link-local and reserved addresses, also when wrapped in an IPv6 one."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(inner)) if inner else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def endpoint(url: str) -> Endpoint:
    parts = urlsplit(url)
    return (parts.hostname or "").rstrip("."), parts.port or _PORTS.get(parts.scheme, 0)


def host_of(url: str) -> str:
    """The host, with its port if that is not the usual one. Never a password."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


def is_own(url: str, own: str) -> bool:
    """The same host and port, or that host's HTTPS. Another port of the same machine is another service."""
    (host, port), (own_host, own_port) = endpoint(url), endpoint(own)
    return host == own_host and (port == own_port or (own_port, port) == (80, 443))


def is_listed(url: str, hosts: Sequence[str]) -> bool:
    """A host that is listed without a port is allowed on the two usual ones."""
    host, port = endpoint(url)
    name = f"[{host}]" if ":" in host else host
    listed = {entry.lower().rpartition("://")[2].rstrip("/") for entry in hosts}
    return f"{name}:{port}" in listed or (name in listed and port in _PORTS.values())


def site_of(url: str) -> str:
    """The registered domain, near enough: where this errs, it takes two sites for one."""
    host, port = endpoint(url)
    labels = host.split(".")
    if len(labels) == 1 or labels[-1].isdigit():
        return f"{host}:{port}"
    under_a_country = len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVEL
    return ".".join(labels[-3 if under_a_country or ".".join(labels[-2:]) in _SHARED_HOSTS else -2 :])
