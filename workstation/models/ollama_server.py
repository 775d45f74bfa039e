"""Finds the Ollama that runs, or starts one of the workstation's own."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from workstation.core.errors import Cancelled, ModelUnreachable
from workstation.models import keeper
from workstation.models.model_http import CONNECT_SECONDS
from workstation.models.ollama_api import OllamaApi
from workstation.models.ollama_host import LOOPBACK, OllamaHost, parse_host

# It is up in under a second, but looking for a GPU can take half a minute.
START_SECONDS = 60
# It stops in a few hundredths of a second. If it takes longer, the keeper sees to it.
STOP_SECONDS = 1
_POLL_SECONDS = 0.03

BUNDLED = "ollama"
"""The folder, in the Python environment, where a bundle puts the Ollama build that it carried."""


class OllamaAbsent(ModelUnreachable):
    """Ollama is not running, and there is none to start."""


def find_program() -> str | None:
    bundled = Path(sys.prefix, BUNDLED)
    return shutil.which("ollama") or shutil.which("ollama", path=f"{bundled / 'bin'}{os.pathsep}{bundled}")


class OllamaServer:
    def __init__(self, configured: str | None) -> None:
        self._host = parse_host(configured)
        self._any_port = not configured
        self._api = OllamaApi(self._host)
        self._keeper: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()

    @property
    def started_here(self) -> bool:
        return self._keeper is not None

    def connect(self) -> OllamaApi:
        """Raises `ModelUnreachable`, with the cause and the fix."""
        with self._lock:
            if self._keeper and not _listening(self._api.host):
                self._stop()
                self._api.host = self._host
            host = self._api.host
            if host.is_loopback and host.scheme == "http" and not _listening(host):
                self._start()
            self._api.version()
            return self._api

    def close(self) -> None:
        self._closed.set()
        self._api.close()
        self._stop()

    def _start(self) -> None:
        if (program := find_program()) is None:
            raise OllamaAbsent(
                f"Ollama is not running at {self._host.address}, and is not on the PATH.",
                "Install it from ollama.com, then run: workstation setup",
            )
        # On the usual port another program would adopt this server, and lose it when the workstation ends.
        host = OllamaHost(LOOPBACK, _free_port()) if self._any_port else self._host
        environment = os.environ | {
            "OLLAMA_HOST": host.address,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_DEBUG_LOG_REQUESTS": "0",
        }
        with tempfile.TemporaryFile() as log:
            self._keeper = process = subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, program, "serve"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=environment,
                bufsize=0,
                # Ctrl-C asks a run to wrap up, for which it needs the model.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            deadline = time.monotonic() + START_SECONDS
            while process.poll() is None and time.monotonic() < deadline:
                if self._closed.wait(_POLL_SECONDS):
                    self._stop()
                    raise Cancelled("The workstation was closed.")
                if _listening(host):
                    self._api.host = host
                    return
            self._stop()
            log.seek(0)
            last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2].rstrip(".")
        raise ModelUnreachable(f"Ollama did not start: {last_words or 'it gave no reason'}.", "Try: ollama serve")

    def _stop(self) -> None:
        process, self._keeper = self._keeper, None
        if process and process.stdin:
            # A forked worker may hold the pipe open too, so closing it is not enough.
            with contextlib.suppress(OSError), process.stdin:
                process.stdin.write(b"\n")
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)


def _listening(host: OllamaHost) -> bool:
    try:
        socket.create_connection((host.name, host.port), CONNECT_SECONDS).close()
    except OSError:
        return False
    return True


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
