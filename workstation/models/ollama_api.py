"""Ollama's HTTP API. The official client cannot forbid truncation, and hides which models are remote."""

import contextlib
import json
import queue
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from typing import Any

import httpx

from workstation.core.errors import Cancelled, ModelFailed, ModelUnreachable
from workstation.models.ollama_host import OllamaHost

# A machine on the local network answers in milliseconds; this allows for one lost packet.
CONNECT_SECONDS = 3.0
# For requests that run no model, on a busy machine.
ANSWER_SECONDS = 15.0
_CANCEL_POLL_SECONDS = 0.05
_CLOUD_TAG = re.compile(r"[:-]cloud$", re.IGNORECASE)

Json = dict[str, Any]
_Chunks = queue.SimpleQueue[Json | Exception | None]


class Refused(ModelFailed):
    """Ollama answered with an error."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"Ollama reported: {reason.rstrip('.')}.")
        self.status = status
        self.reason = reason


class OutOfTime(ModelFailed):
    """The reply did not end in the time allowed."""


def is_cloud_name(name: str) -> bool:
    return bool(_CLOUD_TAG.search(name.strip()))


def client_options(host: OllamaHost) -> Json:
    """Prompts go to this host and no other: no proxy from the environment, and no redirect."""
    return {
        "trust_env": False,
        "follow_redirects": False,
        # Loading the certificates takes longer than a request, and plain HTTP has no use for them.
        "verify": ssl.create_default_context() if host.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    }


class OllamaApi:
    def __init__(self, host: OllamaHost) -> None:
        self.host = host
        self._closed = threading.Event()

    def version(self) -> str:
        """Raises `ModelUnreachable` unless what answers is Ollama."""
        with contextlib.suppress(Refused):
            if version := self._call("GET", "/api/version").get("version"):
                return str(version)
        raise ModelUnreachable(
            f"What answers at {self.host.address} is not Ollama, and other model servers are not supported.",
            "Set OLLAMA_HOST to Ollama's address.",
        )

    def release(self) -> tuple[int, ...]:
        """The version as numbers that can be compared."""
        return tuple(map(int, re.findall(r"\d+", self.version())[:3]))

    def cloud_disabled(self) -> bool | None:
        """None if this version does not say."""
        try:
            disabled = self._call("GET", "/api/status").get("cloud", {}).get("disabled")
        except Refused:
            return None
        return disabled if isinstance(disabled, bool) else None

    def models(self) -> list[Json]:
        return list(self._call("GET", "/api/tags").get("models") or [])

    def show(self, name: str) -> Json:
        return self._call("POST", "/api/show", {"model": name})

    def stream(
        self, path: str, request: Json, deadline: float, cancel: threading.Event | None = None
    ) -> Iterator[Json]:
        """The reply's chunks. Leaving early, for any reason, closes the connection, and that stops the model."""
        chunks: _Chunks = queue.SimpleQueue()
        line = _Line()
        # No byte comes while a prompt is read, which can take minutes. So a thread waits, and the caller stays free.
        threading.Thread(target=self._receive, args=(path, request, line, chunks), daemon=True).start()
        try:
            while True:
                if self._closed.is_set() or (cancel and cancel.is_set()):
                    raise Cancelled("The language model was stopped.")
                if (left := deadline - time.monotonic()) <= 0:
                    raise OutOfTime("The language model did not finish in the time allowed.")
                try:
                    chunk = chunks.get(timeout=min(left, _CANCEL_POLL_SECONDS))
                except queue.Empty:
                    continue
                if chunk is None:
                    return
                if isinstance(chunk, Exception):
                    raise chunk
                yield chunk
        finally:
            line.hang_up()

    def close(self) -> None:
        """Ends the generations in progress, without waiting for them."""
        self._closed.set()

    def _receive(self, path: str, request: Json, line: "_Line", chunks: _Chunks) -> None:
        try:
            with (
                self._client(None) as client,
                client.stream("POST", path, json=request, extensions={"trace": line.trace}) as response,
            ):
                if response.status_code != httpx.codes.OK:
                    _parse(response.read(), response.status_code)
                for text in _lines(response.iter_bytes()):
                    chunks.put(_parse(text, response.status_code))
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            chunks.put(error)
        chunks.put(None)

    def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        with self._client(ANSWER_SECONDS) as client:
            response = client.request(method, path, json=body)
        return _parse(response.content, response.status_code)

    @contextlib.contextmanager
    def _client(self, seconds: float | None) -> Iterator[httpx.Client]:
        timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
        try:
            with httpx.Client(base_url=self.host.url, timeout=timeout, **client_options(self.host)) as client:
                yield client
        except httpx.RequestError as error:
            raise unreachable(self.host, error) from error


def unreachable(host: OllamaHost, error: Exception) -> ModelUnreachable:
    never_there = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | ConnectionError)
    what = "does not answer" if never_there else "stopped answering"
    if host.is_loopback:
        return ModelUnreachable(f"Ollama {what} at {host.address}.", "Start it with `ollama serve`.")
    return ModelUnreachable(
        f"Ollama {what} at {host.address} ({error}).", "Start it on that machine, with OLLAMA_HOST=0.0.0.0 set there."
    )


class _Line:
    """The socket of one request, so that another thread can end it."""

    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._ended = False

    def trace(self, event: str, info: Json) -> None:
        if event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
            self._socket = info["return_value"].get_extra_info("socket")
            if self._ended:
                self.hang_up()

    def hang_up(self) -> None:
        self._ended = True
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def _lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """httpx's own `iter_lines` also breaks at U+0085, which JSON may hold unescaped."""
    rest = b""
    for block in blocks:
        *lines, rest = (rest + block).split(b"\n")
        yield from filter(bytes.strip, lines)
    if rest.strip():
        yield rest


def _parse(text: bytes, status: int) -> Json:
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise Refused(status, f"a reply that is not JSON (HTTP {status})")
    if "error" in value or status != httpx.codes.OK:
        raise Refused(status, str(value.get("error", f"HTTP {status}")))
    return value
