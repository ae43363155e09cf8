"""The extension as it ships, in Firefox, with a plain-http server that has a name on the LAN."""

import json
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from marionette_driver import Wait
from marionette_driver.addons import Addons
from marionette_driver.errors import NoSuchElementException
from marionette_driver.marionette import Marionette

from tests.extension.browser import EXTENSION, LOADERS, X_POLICY
from tests.extension.x_pages import Post, classic, classic_json, page, timeline
from tests.support.server import kill_tree
from tests.support.services import eventually, free_port


class StandInX(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = json.dumps(timeline(classic_json(Post(1, "The whole text"))))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Security-Policy", X_POLICY)
        self.end_headers()
        body = answer if "/graphql/" in self.path else page(classic(Post(1, "The wh…")))
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def x_port(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "ec", "-nodes", "-subj", "/CN=x.com"]
    make += ["-pkeyopt", "ec_paramgen_curve:P-256"]
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInX) as server:
        server.socket = tls.wrap_socket(
            server.socket, server_side=True, do_handshake_on_connect=False
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def firefox(tmp_path, x_port, live):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is not on PATH"
    port = free_port()
    preferences = {
        "marionette.port": port,
        # Every name leads to this machine, and the usual ports to the stand-in for X.
        "network.dns.forceResolve": "127.0.0.1",
        "network.socket.forcePort": f"443={x_port};80={x_port}",
        "network.proxy.type": 0,
        # Firefox is to guard the server as it guards one on a LAN.
        "network.lna.blocking": True,
        "network.lna.address_space.private.override": f"127.0.0.1:{live.port}",
    }
    profile = tmp_path / "profile"
    profile.mkdir()
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items()]
    (profile / "user.js").write_text("".join(lines))
    options = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
    process = subprocess.Popen([program, *options, "--profile", profile])
    try:
        client = Marionette("127.0.0.1", port=port)
        client.raise_for_port(timeout=90)
        client.start_session({"acceptInsecureCerts": True})
        Addons(client).install(str(EXTENSION), temp=True)
        yield client
        client.delete_session()
    finally:
        kill_tree(process)


def shown(firefox, selector):
    def find(client):
        found = client.find_element("css selector", selector)
        return found.is_displayed() and found

    return Wait(firefox, 30, ignored_exceptions=NoSuchElementException).until(find)


def click_into_new_tab(firefox, selector):
    before = set(firefox.window_handles)
    shown(firefox, selector).click()
    firefox.switch_to_window(eventually(lambda: set(firefox.window_handles) - before, 30).pop())


def test_firefox_connects_and_votes(firefox, new_voter):
    voter = new_voter()
    server = voter.server
    firefox.navigate(f"{server.env['TWEETRATE_URL']}/login/")
    firefox.add_cookie({"name": "sessionid", "value": voter.session})
    firefox.navigate("https://x.com/home")
    x = firefox.current_window_handle
    like = '[data-tweetrate-id="1"][data-tweetrate-vote="1"]'

    shown(firefox, like).click()
    click_into_new_tab(firefox, ".tweetrate-note button")
    popup = firefox.current_window_handle
    shown(firefox, "#server").send_keys(server.env["TWEETRATE_URL"])
    click_into_new_tab(firefox, "#connect button")
    shown(firefox, "main form button").click()
    firefox.switch_to_window(popup)
    shown(firefox, "#feed")
    assert firefox.find_element("id", "notices").text == ""
    firefox.switch_to_window(x)
    load = f"return ({LOADERS['xhr']})('https://x.com/i/api/graphql/hash/HomeTimeline')"
    firefox.execute_script(load, sandbox=None)
    shown(firefox, like).click()

    shown(firefox, f'{like}[aria-pressed="true"]')
    voter.comes_to_have({1: 1})
    theirs = f"WHERE member_id = {voter.pk} ORDER BY id"
    assert server.query(f"SELECT text FROM ratings_claim {theirs}") == [("The whole text",)]
    assert server.query(f"SELECT name FROM accounts_token {theirs}")[-1][0].startswith("Firefox on")
