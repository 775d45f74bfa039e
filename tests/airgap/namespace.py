"""Runs a command where there is no network, and reads from its system calls what it tried to reach."""

import ipaddress
import re
import shutil
import subprocess
from dataclasses import dataclass

import pytest

DNS_PORT = 53
OLLAMA_PORT = 11434

# The namespace has its own resolv.conf, so that even a look-up that is attempted goes no further than its loopback.
_ENTER = 'ip link set lo up && mount --bind "$0" /etc/resolv.conf && exec "$@"'
_UNSHARE = ("unshare", "--net", "--mount", "--map-root-user")
_STRACE = ("strace", "--follow-forks", "--seccomp-bpf", "-qq", "--trace=bind,connect,sendto,sendmsg,sendmmsg")
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
_RESOLVER_SOCKET = re.compile(r'sun_path=@?"([^"]*(?:resolve|avahi|mdns)[^"]*)"')


@dataclass(frozen=True)
class Trace:
    stdout: str
    reached: set
    """The (address, port) pairs that anything was sent to, or that a connection was tried to."""
    own_ports: set
    """Those on which the traced processes themselves listened."""
    resolvers: set

    @property
    def strays(self):
        """All but loopback connections to the command's own servers, and the look for a running Ollama."""
        allowed = (self.own_ports | {OLLAMA_PORT}) - {DNS_PORT}
        others = {(host, port) for host, port in self.reached if not (_is_loopback(host) and port in allowed)}
        return others | self.resolvers


def require_namespaces():
    for program in ("unshare", "ip", "strace"):
        if not shutil.which(program):
            pytest.skip(f"the air-gap proof needs Linux with {program}")
    if subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("this user may not make a network namespace")


def run_offline(command, scratch, *, env=None, cwd=None, seconds=600):
    resolver, log = scratch / "resolv.conf", scratch / "calls.log"
    resolver.write_text("nameserver 127.0.0.1\noptions timeout:1 attempts:1\n")
    whole = [*_UNSHARE, "sh", "-c", _ENTER, resolver, *_STRACE, f"--output={log}", *command]
    done = subprocess.run(whole, env=env, cwd=cwd, capture_output=True, text=True, timeout=seconds)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    reached, own_ports, calls = set(), set(), log.read_text(errors="replace")
    for line in calls.splitlines():
        for port, host in _ADDRESS.findall(line):
            if " bind(" in line:
                own_ports.add(int(port))
            else:
                reached.add((host, int(port)))
    return Trace(done.stdout, reached, own_ports, set(_RESOLVER_SOCKET.findall(calls)))


def _is_loopback(host):
    return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
