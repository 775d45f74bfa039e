"""Where a model server is. `OLLAMA_HOST` is read as Ollama itself reads it."""

import ipaddress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from workstation.core.errors import SettingsError

DEFAULT_PORT = 11434
LOOPBACK = "127.0.0.1"
# Against a setting that was made for another program. Any other host is the user's own word, and is shown as that.
_CLOUDS = (
    *(".ollama.com", ".openai.com", ".openai.azure.com", ".anthropic.com", ".googleapis.com", ".openrouter.ai"),
    *(".groq.com", ".together.xyz", ".mistral.ai", ".deepseek.com", ".huggingface.co"),
)
_SCHEME_PORTS = {"http": 80, "https": 443}
# A server listens on these. To a client they mean this machine.
_EVERY_INTERFACE = {"0.0.0.0": LOOPBACK, "::": "::1", "": LOOPBACK}


@dataclass(frozen=True, slots=True)
class OllamaHost:
    name: str = LOOPBACK
    port: int = DEFAULT_PORT
    scheme: str = "http"
    path: str = ""

    @property
    def address(self) -> str:
        return f"[{self.name}]:{self.port}" if ":" in self.name else f"{self.name}:{self.port}"

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.address}{self.path}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.name).is_loopback
        except ValueError:
            return self.name == "localhost"


def parse_host(text: str | None) -> OllamaHost:
    given = (text or "").strip().strip("\"'")
    scheme, has_scheme, rest = given.rpartition("://")
    scheme = scheme.lower() or "http"
    if rest.count(":") > 1 and "[" not in rest and "@" not in rest:
        rest = f"[{rest}]"
    try:
        parts = urlsplit(f"//{rest}")
        port, name = parts.port, parts.hostname or ""
        if scheme not in _SCHEME_PORTS or "@" in rest or any(character.isspace() for character in rest):
            raise ValueError(given)
        name.encode("idna")
    except ValueError as error:
        raise SettingsError(
            f'The Ollama host "{given.rpartition("@")[2]}" is not an address.',
            "Write OLLAMA_HOST, or models.ollama_host, as host:port, with no user name or password.",
        ) from error
    if f".{name.rstrip('.')}".endswith(_CLOUDS):
        raise SettingsError(
            f"The host {name} is a cloud service, and your documents would be sent to it.",
            "Leave out OLLAMA_HOST or --server, or name a machine of your own.",
        )
    port = port or (_SCHEME_PORTS[scheme] if has_scheme else DEFAULT_PORT)
    return OllamaHost(_EVERY_INTERFACE.get(name, name), port, scheme, parts.path.rstrip("/"))


def parse_server(url: str) -> OllamaHost:
    """An OpenAI-style server's. Its /v1 may be left out."""
    try:
        host = parse_host(url if "://" in url else f"http://{url}")
    except SettingsError as error:
        if "cloud" not in error.message:
            fix = "Write it like http://127.0.0.1:8080/v1. A key goes in the variable WORKSTATION_API_KEY."
            raise SettingsError(f'The model server "{url.rpartition("@")[2]}" is not an address.', fix) from error
        raise
    return host if host.path else replace(host, path="/v1")
