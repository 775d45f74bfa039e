"""HTTP to a model server: to that host and no other, and ended at once when the caller gives up."""

import contextlib
import json
import queue
import socket
import ssl
import threading
import time
from abc import ABC, abstractmethod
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

Json = dict[str, Any]
_Chunks = queue.SimpleQueue[Json | Exception | None]


class Refused(ModelFailed):
    """The server answered with an error."""

    def __init__(self, status: int, reason: str, server: str = "Ollama") -> None:
        super().__init__(f"{server} reported: {reason.rstrip('.')}.")
        self.status = status
        self.reason = reason


class OutOfTime(ModelFailed):
    """The reply did not end in the time allowed."""


def client_options(host: OllamaHost) -> Json:
    """Prompts go to this host and no other: no proxy from the environment, and no redirect."""
    return {
        "trust_env": False,
        "follow_redirects": False,
        # Loading the certificates takes longer than a request, and plain HTTP has no use for them.
        "verify": ssl.create_default_context() if host.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    }


class ModelHttp(ABC):
    def __init__(self, host: OllamaHost, called: str, headers: dict[str, str] | None = None) -> None:
        self.host, self._called, self._headers = host, called, headers
        self._closed = threading.Event()

    @abstractmethod
    def _payload(self, line: bytes) -> bytes | None:
        """The JSON in a line of a streamed reply, if it has any."""

    @abstractmethod
    def _unreachable(self, error: Exception) -> ModelUnreachable: ...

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
                    _parse(response.read(), response.status_code, self._called)
                for text in filter(None, map(self._payload, _lines(response.iter_bytes()))):
                    chunks.put(_parse(text, response.status_code, self._called))
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            chunks.put(error)
        chunks.put(None)

    def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        with self._client(ANSWER_SECONDS) as client:
            response = client.request(method, path, json=body)
        return _parse(response.content, response.status_code, self._called)

    @contextlib.contextmanager
    def _client(self, seconds: float | None) -> Iterator[httpx.Client]:
        timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
        try:
            with httpx.Client(
                base_url=self.host.url, timeout=timeout, headers=self._headers, **client_options(self.host)
            ) as client:
                yield client
        except httpx.RequestError as error:
            raise self._unreachable(error) from error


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


def _parse(text: bytes, status: int, server: str) -> Json:
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise Refused(status, f"a reply that is not JSON (HTTP {status})", server)
    if value.get("error") is not None or status != httpx.codes.OK:
        error = value.get("error") or value
        reason = error.get("message") or f"HTTP {status}" if isinstance(error, dict) else error
        raise Refused(status, str(reason), server)
    return value
