"""One HTTP exchange with one address, within limits of size and time. Only `gate` calls this."""

import logging
import socket
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx

from workstation.core.certificates import certificates
from workstation.core.plain import one_line
from workstation.core.settings.sources import NetworkSettings
from workstation.sources.parallel import POLL_SECONDS
from workstation.sources.source import Deadline, SourceFailed

MEGABYTE = 1024 * 1024

# httpcore's debug log has each reply's headers, in which a redirect may repeat a key.
logging.getLogger("httpcore.http11").addFilter(lambda record: "response_headers.complete" not in str(record.msg))


class Unreachable(SourceFailed):
    """No connection was made, so nothing was sent, and another address may be tried."""


@dataclass(frozen=True, slots=True)
class Received:
    status: int
    headers: httpx.Headers
    body: bytes
    """Empty unless the status is 200."""


def exchange(request: httpx.Request, address: str | None, settings: NetworkSettings, deadline: Deadline) -> Received:
    """Connects to `address` itself, so that a name cannot change its address after the check. None is the proxy.

    A bare transport keeps no cookies, follows no redirect and writes no URL to Python's log.
    """
    url = request.url
    with _cut_off_at(deadline) as trace:
        extensions: dict[str, Any] = {"timeout": httpx.Timeout(max(deadline.left, 0.01)).as_dict(), "trace": trace}
        if address:
            extensions["sni_hostname"] = url.raw_host.decode()
            url = url.copy_with(host=address)
        pinned = httpx.Request(
            request.method, url, headers=request.headers, content=request.content or None, extensions=extensions
        )
        proxy = None if address else settings.proxy
        try:
            with httpx.HTTPTransport(verify=certificates(settings.ca_file), trust_env=False, proxy=proxy) as transport:
                response = transport.handle_request(pinned)
                body = _read(response, settings) if response.status_code == 200 else b""
        except httpx.HTTPError as error:
            deadline.check()
            raise _failure(error) from None
    # A reply without a length ends when its connection does, and so looks whole after being cut off.
    deadline.check()
    return Received(response.status_code, response.headers, body)


@contextmanager
def _cut_off_at(deadline: Deadline) -> Iterator[Any]:
    """httpx times each read alone, so a server that sends a byte now and then would never be given up."""
    sockets: list[socket.socket] = []
    done = threading.Event()

    def trace(event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A copy, because starting TLS takes the descriptor away from the original.
            sockets.append(info["return_value"].get_extra_info("socket").dup())

    def watch() -> None:
        while not done.wait(POLL_SECONDS):
            for one in sockets if deadline.over else ():
                with suppress(OSError):
                    one.shutdown(socket.SHUT_RDWR)

    watcher = threading.Thread(target=watch, name="source deadline", daemon=True)
    watcher.start()
    try:
        yield trace
    finally:
        done.set()
        watcher.join()
        for one in sockets:
            one.close()


def _read(response: httpx.Response, settings: NetworkSettings) -> bytes:
    too_large = SourceFailed(f"is over the limit of {settings.megabytes:g} MB")
    limit, declared = settings.megabytes * MEGABYTE, response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > limit:
            raise too_large
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("gzip", "x-gzip", "deflate"):
        # The first is gzip or zlib, by its header. Some servers mean a bare stream by "deflate".
        return _unpack(bytes(body), (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS), settings.unpacked_megabytes)
    if encoding not in ("", "identity", "none", "utf-8"):
        raise SourceFailed(f"is packed in a way that was not asked for ({one_line(encoding, 30)})")
    return bytes(body)


def _unpack(packed: bytes, framings: Iterable[int], megabytes: float) -> bytes:
    limit = int(megabytes * MEGABYTE)
    for framing in framings:
        unpacker = zlib.decompressobj(framing)
        with suppress(zlib.error):
            body = unpacker.decompress(packed, limit + 1)
            if len(body) > limit:
                raise SourceFailed(f"unpacks to over the limit of {megabytes:g} MB")
            if unpacker.eof:
                return body
    raise SourceFailed("was damaged on the way")


def _failure(error: httpx.HTTPError) -> SourceFailed:
    """In words of our own: httpx's may quote a header, and so a key."""
    if isinstance(error, httpx.TimeoutException):
        return SourceFailed("did not answer in time")
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return SourceFailed("has a certificate that is not trusted (see network.ca_file)")
    if isinstance(error, httpx.ProxyError):
        return SourceFailed("was refused by the proxy")
    if isinstance(error, httpx.ConnectError):
        return Unreachable("could not be reached")
    return SourceFailed("broke off its reply")
