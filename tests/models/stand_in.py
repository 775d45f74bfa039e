"""A server on loopback that speaks Ollama's API, and misbehaves on request."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

HANG = "says nothing until the client hangs up"
DIE = "drops the connection in mid-reply"


def says(*pieces, reason="stop", prompt_tokens=40):
    """The chunks of a whole reply, at 20 prompt tokens and 5 output tokens a second."""
    last = {
        "done": True,
        "done_reason": reason,
        "prompt_eval_count": prompt_tokens,
        "prompt_eval_duration": prompt_tokens * 50_000_000,
        "eval_count": len(pieces),
        "eval_duration": len(pieces) * 200_000_000,
    }
    return [*({"response": piece} for piece in pieces), last]


class StandIn:
    """`replies` feeds /api/generate and `pulls` /api/pull: each is a list of chunks, or a (status, body) pair."""

    def __init__(self, address="127.0.0.1"):
        self.version = "0.24.0"
        self.cloud_disabled = True
        self.models = {}
        self.replies, self.pulls = deque(), deque()
        self.requests, self.headers = [], []
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        # HTTPServer would look up its own name.
        self._server = ThreadingTCPServer((address, 0), _Handler)
        self._server.daemon_threads = True
        self._server.stand_in = self
        self.address = f"{address}:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, name, **details):
        self.models[name] = {"capabilities": ["completion"], "template": "{{ .System }} {{ .Prompt }}", **details}

    def sent(self, path):
        return [body for seen, body in self.requests if seen == path]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        state = self._record(None)
        rows = [{"name": name, "remote_host": one.get("remote_host")} for name, one in state.models.items()]
        known = {
            "/api/version": state.version and {"version": state.version},
            "/api/status": {"cloud": {"disabled": state.cloud_disabled}},
            "/api/tags": {"models": rows},
        }
        self._reply((200, known[self.path]) if known.get(self.path) else (404, "no such page"))

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        body = raw if self.path.startswith("/api/blobs/") else json.loads(raw)
        state = self._record(body)
        if self.path == "/api/show":
            self._reply((200, state.models.get(body["model"]) or state.models[f"{body['model']}:latest"]))
        elif self.path == "/api/copy":
            state.models[body["destination"]] = state.models[body["source"]]
            self._reply((200, ""))
        elif self.path in ("/api/generate", "/api/chat"):
            self._reply(state.replies.popleft())
        elif self.path in ("/api/pull", "/api/create"):
            chunks = state.pulls.popleft() if self.path == "/api/pull" else [{"status": "success"}]
            if chunks[-1] == {"status": "success"}:
                state.add(body["model"])
            self._reply(chunks)
        else:
            self._reply((201, ""))

    def _record(self, body):
        state = self.server.stand_in
        state.requests.append((self.path, body))
        state.headers.append(self.headers)
        return state

    def _reply(self, reply):
        status, chunks = (reply[0], [reply[1]]) if isinstance(reply, tuple) else (200, reply)
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in chunks:
            if chunk == HANG:
                self.server.stand_in.hanging.set()
                self.rfile.read(1)
                self.server.stand_in.hung_up.set()
            if chunk in (HANG, DIE):
                self.close_connection = True
                return
            line = f"{chunk if isinstance(chunk, str) else json.dumps(chunk, ensure_ascii=False)}\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        self.wfile.write(b"0\r\n\r\n")
