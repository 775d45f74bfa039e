"""One open Chroma collection, in a folder or on a server. It holds numbered vectors, and no text."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from workstation.core.errors import SettingsError

if TYPE_CHECKING:
    from ssl import SSLContext

    from workstation.core.scorers import Vectors

Result = TypeVar("Result")

SERVER_SECONDS = 30.0
"""Chroma's client would wait for ever. A batch of vectors takes a server about a second."""
# Twice the default breadth of search: at 200,000 vectors the default misses 4% of the nearest ten.
_CONFIGURATION = {"hnsw": {"space": "cosine", "ef_search": 200}}


class ChromaFailed(Exception):
    """Chroma raised an error or did not answer. The vectors in SQLite serve instead."""


class Collection:
    def __init__(self, place: Path | str, name: str, *, create: bool, ca_file: str = "") -> None:
        self._remote = isinstance(place, str)
        self._client: Any = None
        address = _address(place) if isinstance(place, str) else None

        trusted = _trusted(ca_file) if address and address[2] else None

        def open_collection() -> Any:
            import chromadb
            from chromadb.config import Settings

            # Made in the usual way, the settings would obey the environment and any .env file in the current
            # folder, and either can turn a local client into one that talks to a server.
            settings = Settings.model_construct(
                chroma_api_impl="chromadb.api.rust.RustBindingsAPI", anonymized_telemetry=False
            )
            if address:
                settings.chroma_server_ssl_verify = trusted  # type: ignore[assignment]
                _bypass_proxy(urlsplit(address[0]).hostname or "")
                self._client = chromadb.HttpClient(*address, settings=settings)
            else:
                self._client = chromadb.PersistentClient(str(place), settings)
            if create:
                return self._client.get_or_create_collection(
                    name, configuration=_CONFIGURATION, embedding_function=None
                )
            return self._client.get_collection(name, embedding_function=None)

        try:
            self._collection = self._call(open_collection)
        except ChromaFailed:
            self.close()
            raise

    def add(self, ids: Sequence[int], vectors: Vectors) -> None:
        self._call(lambda: self._collection.upsert(ids=[str(number) for number in ids], embeddings=vectors))

    def delete(self, ids: Sequence[int]) -> None:
        self._call(lambda: self._collection.delete(ids=[str(number) for number in ids]))

    def count(self) -> int:
        return int(self._call(self._collection.count))

    def nearest(self, vector: Vectors, limit: int) -> dict[int, float]:
        """Ids with their cosine to `vector`."""
        reply = self._call(lambda: self._collection.query([vector], n_results=limit, include=["distances"]))
        return {int(number): 1 - far for number, far in zip(reply["ids"][0], reply["distances"][0], strict=True)}

    def drop_others(self, prefix: str, *, and_this: bool = False) -> None:
        """Deletes this library's earlier collections from a server."""
        for other in self._call(self._client.list_collections):
            if other.name.startswith(prefix) and (and_this or other.name != self._collection.name):
                self._call(lambda name=other.name: self._client.delete_collection(name))  # type: ignore[misc]

    def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            client.close()

    def _call(self, action: Callable[[], Result]) -> Result:
        outcome: list[Any] = []

        def attempt() -> None:
            try:
                outcome.append(action())
            except BaseException as error:
                # Chroma's errors share no base class, and a panic in its Rust code is not even an Exception.
                if isinstance(error, KeyboardInterrupt | SystemExit):
                    raise
                outcome.append(error)

        if self._remote:
            thread = threading.Thread(target=attempt, daemon=True)
            thread.start()
            thread.join(SERVER_SECONDS)
        else:
            attempt()
        if not outcome:
            raise ChromaFailed(f"no answer in {SERVER_SECONDS:g} seconds")
        if isinstance(outcome[0], BaseException):
            raise ChromaFailed(str(outcome[0]) or type(outcome[0]).__name__) from outcome[0]
        return outcome[0]  # type: ignore[no-any-return]


def _trusted(ca_file: str) -> SSLContext:
    from workstation.core.certificates import certificates

    return certificates(ca_file)


def _bypass_proxy(host: str) -> None:
    """Vectors go to the configured server and nowhere else. Chroma's client offers no other way to say so."""
    direct = (os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or "").split(",")
    if host not in direct:
        os.environ["no_proxy"] = ",".join(filter(None, [*direct, host]))


def _address(url: str) -> tuple[str, int, bool]:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            secure = parts.scheme == "https"
            return url.rstrip("/"), parts.port or (443 if secure else 80), secure
    except ValueError:
        pass
    raise SettingsError(f"library.chroma_url is not a web address: {url!r}.", "Write it like http://10.0.0.5:8000.")
