"""X's OAuth 2.0 and oEmbed, on loopback."""

import base64
import hashlib
import html
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

CLIENT_ID, CLIENT_SECRET = "client", "secret"
NOT_FOUND = (404, "<!DOCTYPE html><title>Nothing to see here</title>")
PROTECTED = (403, {"error": "Sorry, you are not authorized to see this status."})


def embed(tweet_id, text, handle="Ada", name="Ada L"):
    body = html.escape(text).replace("\n", "<br>")
    url = f"https://twitter.com/{handle}/status/{tweet_id}"
    quote = f'<p lang="en">{body}</p>&mdash; {name} (@{handle}) <a href="{url}">May 1, 2026</a>'
    return 200, {
        "url": url,
        "author_name": name,
        "author_url": f"https://twitter.com/{handle}",
        "html": f'<blockquote class="twitter-tweet">{quote}</blockquote>\n',
    }


class FakeX(ThreadingHTTPServer):
    """An answer is (status, body) or (status, body, headers); None drops the connection."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.user = {"id": "4200", "name": "Ada L", "username": "Ada"}
        self.consents, self.code_seconds = True, 30
        self.codes, self.tokens, self.failures = {}, set(), {}
        self.embeds, self.asked = {}, []
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def authorize(self, query, headers):
        assert (query["client_id"], query["response_type"]) == (CLIENT_ID, "code")
        assert set(query["scope"].split()) == {"tweet.read", "users.read"}
        assert query["code_challenge_method"] == "S256"
        code = secrets.token_hex()
        self.codes[code] = query, time.time() + self.code_seconds
        outcome = {"code": code} if self.consents else {"error": "access_denied"}
        back = f"{query['redirect_uri']}?{urlencode({'state': query['state'], **outcome})}"
        return 302, "", {"Location": back}

    def token(self, form, headers):
        basic = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if headers["Authorization"] != f"Basic {basic}":
            return 401, {"error": "unauthorized_client"}
        asked, expiry = self.codes.pop(form["code"], ({}, 0))
        hashed = hashlib.sha256(form["code_verifier"].encode()).digest()
        proof = base64.urlsafe_b64encode(hashed).decode().rstrip("="), form["redirect_uri"]
        if time.time() > expiry or proof != (asked["code_challenge"], asked["redirect_uri"]):
            return 400, {"error": "invalid_request"}
        self.tokens.add(token := secrets.token_hex())
        return 200, {"token_type": "bearer", "expires_in": 7200, "access_token": token}

    def me(self, query, headers):
        known = headers["Authorization"].removeprefix("Bearer ") in self.tokens
        return (200, {"data": self.user}) if known else (401, {"title": "Unauthorized"})

    def oembed(self, query, headers):
        self.asked.append(tweet_id := int(query["url"].rpartition("/")[2]))
        return self.embeds.get(tweet_id, NOT_FOUND)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        name, fields = address.path.rpartition("/")[2], dict(parse_qsl(sent or address.query))
        answer = self.server.failures.get(name, getattr(self.server, name)(fields, self.headers))
        if answer is None:
            return
        status, body, *headers = answer
        self.send_response(status)
        kind = "text/html" if isinstance(body, str) else "application/json"
        for header in {"Content-Type": kind, **dict(*headers)}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET

    def log_message(self, *args):
        pass
