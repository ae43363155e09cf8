"""Chromium with the extension as it ships, and a stand-in for x.com."""

import json
import shutil
from pathlib import Path
from urllib.parse import quote

from tests.conftest import CHROMIUM_ARGS

ROOT = Path(__file__).parents[2]
EXTENSION = ROOT / "extension"
# As strict as X's own: no inline script, and no connection to another host.
X_POLICY = "default-src 'self'; style-src 'unsafe-inline'"
LOADERS = {
    "fetch": "url => fetch(url).then(response => response.json())",
    "xhr": """url => new Promise(resolve => {
        const request = new XMLHttpRequest();
        request.open("GET", url);
        request.onloadend = () => resolve(JSON.parse(request.responseText));
        request.send();
    })""",
}


class Browser:
    def __init__(self, playwright, profile, *args, extension=EXTENSION):
        self.playwright, self.profile, self.args = playwright, profile, args
        self.html, self.json = "", "null"
        self.start(extension)

    def start(self, extension=EXTENSION):
        loading = [f"--disable-extensions-except={extension}", f"--load-extension={extension}"]
        self.context = self.playwright.chromium.launch_persistent_context(
            self.profile,
            executable_path=shutil.which("chromium"),
            args=[*CHROMIUM_ARGS, *loading, *self.args],
        )
        self.context.route("https://x.com/**", self._serve)
        workers = self.context.service_workers
        worker = workers[0] if workers else self.context.wait_for_event("serviceworker")
        self.origin = worker.url.removesuffix("/worker/main.js")
        self.x = self.context.pages[0]
        self.errors = []
        self.context.on("weberror", lambda event: self.errors.append(event.error))
        # A page of the extension's own origin that, unlike the popup, does nothing by itself.
        self.inside = self.context.new_page()
        self.inside.goto(f"{self.origin}/manifest.json")
        self.x.bring_to_front()

    def _serve(self, route):
        if "/graphql/" in route.request.url:
            route.fulfill(body=self.json, content_type="application/json")
        elif route.request.is_navigation_request():
            headers = {"Content-Security-Policy": X_POLICY}
            route.fulfill(body=self.html, content_type="text/html; charset=utf-8", headers=headers)
        else:
            route.abort()

    def visit(self, html, path="/home"):
        self.html = html
        self.x.goto(f"https://x.com{path}")
        return self.x

    def load(self, answer, operation="HomeTimeline", by="xhr", **variables):
        """Have the page load a GraphQL answer. Returns what the page got."""
        self.json = json.dumps(answer)
        url = f"/i/api/graphql/hash/{operation}?variables={quote(json.dumps(variables))}"
        return self.x.evaluate(LOADERS[by], url)

    def button(self, tweet_id, value=1, page=None):
        selector = f'[data-tweetrate-id="{tweet_id}"][data-tweetrate-vote="{value}"]'
        return (page or self.x).locator(selector)

    def popup(self):
        page = self.context.new_page()
        page.goto(f"{self.origin}/popup/popup.html")
        return page

    def ask(self, name, *args):
        """Call the worker as the popup does."""
        message = {"name": name, "args": args}
        answer = self.inside.evaluate("message => chrome.runtime.sendMessage(message)", message)
        assert "error" not in answer, answer
        return answer.get("value")

    def set_state(self, key, value):
        script = "async entry => (await import('/worker/store.js')).setState(...entry)"
        self.inside.evaluate(script, [key, value])

    def badge(self):
        return self.inside.evaluate("chrome.action.getBadgeText({})")

    def kill_worker(self):
        session = self.context.new_cdp_session(self.inside)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.detach()

    def reset(self):
        """As newly installed, which is far quicker than a new browser."""
        self.context.set_offline(False)
        self.context.clear_cookies()
        for page in self.context.pages:
            if page not in (self.x, self.inside):
                page.close()
        self.x.goto("about:blank")
        self.inside.evaluate("""() => navigator.locks.request("sync", async () => {
            const { write } = await import("/worker/store.js");
            await write(({ transaction }) => {
                for (const name of transaction.objectStoreNames) {
                    transaction.objectStore(name).clear();
                }
            });
            await chrome.storage.local.clear();
            await chrome.storage.session.clear();
            await chrome.action.setBadgeText({ text: "" });
        })""")
        self.errors.clear()
