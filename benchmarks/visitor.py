"""A visitor to the server, who asks as the page does."""

import http.client
import json
import secrets
import time
from urllib.parse import urljoin, urlsplit


class Visitor:
    def __init__(self, address):
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.headers = {"X-Visitor": secrets.token_hex(16), "Content-Type": "application/json"}
        self.longest_wait = 0.0  # of any one request

    def send(self, path, body=None, compressed=False, until=float("inf")):
        """The bytes of the answer, after following any ticket; None if `until` comes first."""
        headers = self.headers | ({"Accept-Encoding": "gzip"} if compressed else {})
        content = body if isinstance(body, bytes) else json.dumps(body)
        while time.monotonic() < until:
            began = time.monotonic()
            self.connection.request("POST", urljoin("/api/", path), content, headers)
            reply = self.connection.getresponse()
            answer = reply.read()
            self.longest_wait = max(self.longest_wait, time.monotonic() - began)
            assert reply.status == 200, answer[:200]
            if not answer.startswith(b'{"ticket"'):
                return answer
            path, content = f"ticket/{json.loads(answer)['ticket']}", "{}"
            time.sleep(0.05)
        return None

    def post(self, path, body=None):
        return json.loads(self.send(path, body))["value"]
