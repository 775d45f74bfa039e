"""Real HTTP servers on the loopback address, which record every request and speak each source's format."""

import json
import re
import threading
import time
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus, urlsplit


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: str
    at: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Server:
    """`routes` maps a path to a reply, or to a function of the request that gives one.

    A reply is HTML, a dict or list for JSON, a tuple of status, headers and body, or an iterator of raw bytes.
    """

    def __init__(self, tls=None):
        self.routes, self.seen = {}, []
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                headers = {name.lower(): value for name, value in self.headers.items()}
                server.seen.append(seen := Seen(self.command, self.path, headers, body, time.monotonic()))
                reply = server.routes.get(seen.path, (404, {}, b""))
                try:
                    for chunk in _raw(reply(seen) if callable(reply) else reply):
                        self.wfile.write(chunk)
                except OSError:
                    pass  # the client has given up, as some tests want it to

            do_POST = do_GET

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def asked(self, path):
        return [one for one in self.seen if one.path == path]

    @property
    def everything(self):
        """All that it was ever sent, decoded, in lower case."""
        return unquote_plus(" ".join(f"{one.target} {one.headers} {one.body}" for one in self.seen)).lower()


def _raw(reply):
    if isinstance(reply, str):
        reply = 200, {"Content-Type": "text/html; charset=utf-8"}, reply.encode()
    elif isinstance(reply, dict | list):
        reply = 200, {"Content-Type": "application/json"}, json.dumps(reply).encode()
    if not isinstance(reply, tuple):
        return reply
    status, headers, body = reply
    lines = "".join(f"{name}: {value}\r\n" for name, value in {"Content-Length": len(body), **headers}.items())
    return [f"HTTP/1.0 {status} X\r\n{lines}\r\n".encode() + body]


def page(title, *paragraphs):
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"


def searxng(server, pages, links=None):
    """Serves `pages`, a text for each title, and finds a page when a query has its title's first word."""
    for title, text in pages.items():
        server.routes[f"/{title.split()[0].lower()}"] = page(title, text)

    def search(seen):
        if seen.params.get("format") != "json":
            return 403, {}, b""
        words = re.findall(r"\w+", seen.params["q"].lower())
        urls = [f"{server.url}/{first}" for title in pages if (first := title.split()[0].lower()) in words]
        results = [{"url": url, "title": "A page", "content": "A snippet", "engine": "x"} for url in links or urls]
        return {"query": seen.params["q"], "results": results, "unresponsive_engines": []}

    server.routes["/search"] = search
    return server


def pdf(text):
    stream = f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R"
        " /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    data, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{data}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n".encode()
