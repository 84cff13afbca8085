"""An OpenAI-compatible endpoint on loopback, which answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

ENDING = "It had been the lodger all along."


@dataclass(frozen=True)
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Call:
    headers: dict
    body: dict
    path: str

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]


def reply(text=ENDING, finish="stop", refusal=None, **usage):
    choice = {"index": 0, "finish_reason": finish, "message": {"content": text, "refusal": refusal}}
    return Response({"model": "tiny-2024", "choices": [choice], "usage": usage})


def error(status, message, code=None):
    return Response({"error": {"message": message, "code": code}}, status, {"retry-after-ms": "1"})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # one write for each reply, which otherwise waits on the client's delayed acknowledgement

    def handle(self):
        with suppress(OSError):  # the client has cancelled
            if self.server.is_socks_proxy:
                self._greet_as_proxy()
            super().handle()

    def finish(self):
        with suppress(OSError):
            super().finish()

    def _greet_as_proxy(self):
        """SOCKS 5 (RFC 1928), for an IPv4 address. The mock then answers itself, and connects to nothing."""
        self.rfile.read(self.rfile.read(2)[1])
        self.connection.sendall(b"\x05\x00")
        self.rfile.read(10)
        self.connection.sendall(b"\x05\x00\x00\x01" + bytes(6))

    def do_GET(self):
        self._send(self.server.pages.get(self.path, Response("404 page not found", 404)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call({name.lower(): value for name, value in self.headers.items()}, body, self.path)
        self.server.calls.append(call)
        response = self.server.answer(call)
        if response is None:
            self.close_connection = True
        else:
            self._send(response)

    def _send(self, response):
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class _Server(ThreadingTCPServer):
    """Python's `HTTPServer` would look up its own name first, which takes 35 seconds on GitHub's Macs."""

    daemon_threads = True
    request_queue_size = 64


@contextmanager
def model_server():
    """Set `answer`, a function of the call. One that must hang waits on `released`. `pages` answers a GET."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.calls, server.answer, server.released = [], lambda _: reply(), threading.Event()
        server.pages, server.is_socks_proxy = {}, False
        server.host = f"127.0.0.1:{server.server_address[1]}"
        server.url = f"http://{server.host}/v1"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
            thread.join()
