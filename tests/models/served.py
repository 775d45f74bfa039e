"""A server on loopback with the OpenAI-style API, in the manner of llama.cpp, vLLM or LM Studio."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


class Served:
    """`reply` makes a text, or a (status, body) pair, of each request. Each takes `delay` seconds."""

    def __init__(self, reply, *, delay=0.0):
        self.reply, self.delay, self.key, self.gives_chances = reply, delay, None, True
        self.pages = {"/v1/models": {"data": [{"id": "tide-2b", "max_model_len": 4096}]}}
        self.requests, self.most_at_once, self._at_once, self._lock = [], 0, 0, threading.Lock()
        self._server = ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._server.daemon_threads, self._server.served = True, self
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        time.sleep(self.delay)
        with self._lock:
            self._at_once -= 1
        return self.reply(request)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def copies(request):
    """Finds every question answered, by the last words of the first sentence."""
    text = request["messages"][-1]["content"]
    first = next((line for line in text.splitlines() if line.startswith("[1] ")), "Yes")
    return "Yes" if request["max_tokens"] == 1 else " ".join(first.split()[-3:])


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        served = self.server.served
        if served.key and self.headers["Authorization"] != f"Bearer {served.key}":
            self._send(401, json.dumps({"error": {"message": "Invalid API Key"}}))
        else:
            self._send(200 if self.path in served.pages else 404, json.dumps(served.pages.get(self.path, {})))

    def do_POST(self):
        served = self.server.served
        reply = served.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if isinstance(reply, tuple):
            self._send(*reply)
            return
        chances = {"content": [{"top_logprobs": [{"token": reply.split()[0], "logprob": -0.01}]}]}
        chunks = (
            {"choices": [{"delta": {"role": "assistant", "content": None}}]},
            {"choices": [{"delta": {"content": reply}, "logprobs": chances if served.gives_chances else None}]},
            {"choices": [{"delta": {}, "finish_reason": "stop"}]},
            {"choices": [], "usage": {"prompt_tokens": 50, "completion_tokens": 3}},
        )
        self._send(200, ": ping\n\n" + "".join(f"data: {json.dumps(one)}\n\n" for one in chunks) + "data: [DONE]\n\n")

    def _send(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())
