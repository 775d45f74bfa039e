"""Ollama's HTTP API. The official client cannot forbid truncation, and hides which models are remote."""

import contextlib
import re

import httpx

from workstation.core.errors import ModelUnreachable
from workstation.models.model_http import Json, ModelHttp, Refused
from workstation.models.ollama_host import OllamaHost

_CLOUD_TAG = re.compile(r"[:-]cloud$", re.IGNORECASE)


def is_cloud_name(name: str) -> bool:
    return bool(_CLOUD_TAG.search(name.strip()))


class OllamaApi(ModelHttp):
    def __init__(self, host: OllamaHost) -> None:
        super().__init__(host, "Ollama")

    def version(self) -> str:
        """Raises `ModelUnreachable` unless what answers is Ollama."""
        with contextlib.suppress(Refused):
            if version := self._call("GET", "/api/version").get("version"):
                return str(version)
        raise ModelUnreachable(
            f"What answers at {self.host.address} is not Ollama.",
            "Set OLLAMA_HOST to Ollama's address. For another kind of server, use --server.",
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

    def _payload(self, line: bytes) -> bytes:
        return line

    def _unreachable(self, error: Exception) -> ModelUnreachable:
        return unreachable(self.host, error)


def unreachable(host: OllamaHost, error: Exception) -> ModelUnreachable:
    never_there = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | ConnectionError)
    what = "does not answer" if never_there else "stopped answering"
    if host.is_loopback:
        return ModelUnreachable(f"Ollama {what} at {host.address}.", "Start it with `ollama serve`.")
    return ModelUnreachable(
        f"Ollama {what} at {host.address} ({error}).", "Start it on that machine, with OLLAMA_HOST=0.0.0.0 set there."
    )
