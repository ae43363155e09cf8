"""What lies between the extension and the server: a proxy on loopback that can be made to fail."""

import json
import threading
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    status: int
    body: bytes = b""
    headers: tuple = ()


class Exchange(BaseHTTPRequestHandler):
    def handle_any(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.votes = []
        network = self.server
        if self.command != "OPTIONS":
            network.requests.append(f"{self.command} {self.path}")
        if (self.command, self.path) == ("POST", "/api/v1/votes"):
            self.votes = json.loads(self.body)["votes"]
            network.batches.append(self.votes)
        if answer := network.fault(self):
            self.send_response(answer.status)
            for name, value in answer.headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = handle_any

    def forward(self):
        connection = HTTPConnection("127.0.0.1", self.server.target_port)
        connection.request(self.command, self.path, self.body, dict(self.headers))
        response = connection.getresponse()
        headers = [pair for pair in response.getheaders() if pair[0] != "transfer-encoding"]
        return Answer(response.status, response.read(), tuple(headers))

    def refuse(self, status, body=b"", **headers):
        """An answer that the extension may read."""
        cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return Answer(status, body, tuple({**cors, **named}.items()))

    def log_message(self, *_):
        pass


class Network(ThreadingHTTPServer):
    """`fault(exchange)` gives the Answer to each request, or None to drop the connection."""

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.target_port = target_port
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.batches = [], []
        self.mend()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def mend(self):
        self.fault = Exchange.forward

    def on_votes(self, fault):
        self.fault = lambda exchange: fault(exchange) if exchange.votes else exchange.forward()

    def close(self):
        self.shutdown()
        self.server_close()
