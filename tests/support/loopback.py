"""A real HTTP server on loopback, whose answers a test supplies."""

import json
import socket
import struct
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    path: str
    headers: dict
    body: dict
    client_port: int = 0
    raw: bytes = b""


@dataclass
class Response:
    """`body` is sent as JSON unless it is bytes. Status 0 drops the connection; -1 resets it.

    An iterator of bytes is sent in chunks. A None among them drops the connection.
    """

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class Loopback(ThreadingHTTPServer):
    """`answer(received)` returns a `Response`, or just the body of a 200."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.received = []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def bodies(self):
        return [received.body for received in self.received]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client that was killed or gave up
            super().handle_error(request, client_address)

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers.get("content-length", -1))
        if length < 0 or len(sent := self.rfile.read(length)) < length:
            raise ConnectionResetError
        body = json.loads(sent)
        headers = {name.lower(): value for name, value in self.headers.items()}
        received = Received(self.path, headers, body, self.client_address[1], sent)
        self.server.received.append(received)
        response = self.server.answer(received)
        if not isinstance(response, Response):
            response = Response(response)
        if response.status == -1:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            socket.close(self.connection.detach())
        if response.status <= 0:
            self.close_connection = True
            return
        if isinstance(response.body, Iterator):
            self._send_chunks(response)
            return
        payload = response.body
        payload = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(response.status)
        headers = {"content-type": "application/json", "content-length": len(payload)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def _send_chunks(self, response):
        self.send_response(response.status)
        for name, value in {"transfer-encoding": "chunked", **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for part in response.body:
            if part is None:
                self.close_connection = True
                return
            if part:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def completion(message, finish="stop", prompt_tokens=100, completion_tokens=10):
    """A Chat Completions body. `message` may be just the content."""
    if not isinstance(message, dict):
        message = {"content": message}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [
            {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
        ],
        "usage": {
            "prompt_tokens": prompt_tokens,
            "completion_tokens": completion_tokens,
            "total_tokens": prompt_tokens + completion_tokens,
        },
    }
