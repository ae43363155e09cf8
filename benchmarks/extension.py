"""The CPU time and memory that the extension costs x.com's page while a member scrolls."""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import CDPSession, sync_playwright

from tests.extension import x_pages
from tests.extension.browser import LOADERS, Browser

TWEETS = 1000
ROUNDS = 3
TWEETS_A_RESPONSE = 20
ROWS_ON_PAGE = 20
WORDS = [f"word{number}" for number in range(5000)]
# X's own posts have about 200 elements, and 8 kB of JSON.
FILLER_MARKUP = "<div><div><span></span></div></div>" * 60
FILLER_JSON = {f"field{number}": {"value": "x" * 20, "count": 1} for number in range(130)}
# Timers, not promises, so that the page's own work stays out of the microtasks.
SCROLL = """([rows, kept]) => new Promise(done => {
    const list = document.querySelector("main");
    const step = () => {
        list.insertAdjacentHTML("beforeend", rows.shift());
        if (list.children.length > kept) list.firstElementChild.remove();
        setTimeout(rows.length ? step : done);
    };
    setTimeout(step);
})"""
TRACED = ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"]


def made_up_posts(rng: random.Random) -> Iterator[x_pages.Post]:
    while True:
        text = " ".join(rng.choices(WORDS, k=30))
        yield x_pages.Post(rng.randrange(2**60, 2**61), text, f"u{rng.randrange(100_000)}")


def made_up_taste(rng: random.Random) -> dict[str, Any]:
    words = rng.sample(WORDS, 520)
    return {
        "terms": [{"kind": "word", "text": w, "weight": rng.uniform(-1, 1)} for w in words[20:]],
        "mutes": [{"kind": "word", "text": word} for word in words[:20]],
    }


def scroll(browser: Browser, client: str, posts: Iterator[x_pages.Post]) -> None:
    as_row, as_json = getattr(x_pages, client), getattr(x_pages, f"{client}_json")
    loader = LOADERS["xhr" if client == "classic" else "fetch"]
    for _ in range(TWEETS // TWEETS_A_RESPONSE):
        batch = [next(posts) for _ in range(TWEETS_A_RESPONSE)]
        answer = x_pages.timeline(*(as_json(post, card=FILLER_JSON) for post in batch))
        browser.json = json.dumps(answer)
        # Handing the answer back to Python would count as our time.
        browser.x.evaluate(f"({loader})('/i/api/graphql/hash/Home').then(() => {{}})")
        rows = [as_row(post).replace("</article>", f"{FILLER_MARKUP}</article>") for post in batch]
        browser.x.evaluate(SCROLL, [rows, ROWS_ON_PAGE])
    browser.button(batch[-1].id).wait_for()


def is_ours(event: dict[str, Any]) -> bool:
    """The trace does not say whose a microtask is, so all count as the extension's."""
    url = event["args"].get("data", {}).get("url", "") if event["name"] == "FunctionCall" else ""
    return url.startswith("chrome-extension://") or event["name"] == "RunMicrotasks"


def tasks_ms(trace: bytes) -> list[float]:
    """Our share of each task on the page's thread."""
    events = [event for event in json.loads(trace)["traceEvents"] if "tdur" in event]
    parse = next(event for event in events if event["name"] == "ParseHTML")
    on_page = [e for e in events if (e["pid"], e["tid"]) == (parse["pid"], parse["tid"])]
    tasks, counted_until = [0.0], 0
    for event in sorted(on_page, key=lambda event: (event["ts"], -event["dur"])):
        if event["name"] == "RunTask":
            tasks.append(0.0)
        elif event["ts"] >= counted_until and is_ours(event):
            tasks[-1] += event["tdur"] / 1000
            counted_until = event["ts"] + event["dur"]
    return tasks


def memory(session: CDPSession) -> tuple[float, int]:
    session.send("HeapProfiler.collectGarbage")
    heap_mb = session.send("Runtime.getHeapUsage")["usedSize"] / 1e6
    return heap_mb, session.send("Memory.getDOMCounters")["nodes"]


def measure(browser: Browser, client: str, rng: random.Random) -> None:
    browser.inside.evaluate("taste => chrome.storage.local.set({ taste })", made_up_taste(rng))
    session = browser.context.new_cdp_session(browser.visit(x_pages.page()))
    chromium, posts = browser.context.browser, made_up_posts(rng)
    assert chromium
    chromium.start_tracing(page=browser.x, categories=TRACED)
    scroll(browser, client, posts)
    tasks = tasks_ms(chromium.stop_tracing())
    times = f"{sum(tasks) / TWEETS:11.2f} {max(tasks):16.1f}"
    for done in range(1, ROUNDS + 1):
        heap_mb, nodes = memory(session)
        print(f"{client:8} {done * TWEETS:6} {heap_mb:13.1f} {nodes:10} {times}", flush=True)
        times = ""
        if done < ROUNDS:
            scroll(browser, client, posts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    rng = random.Random(parser.parse_args().seed)
    print("client   tweets  page heap MB  DOM nodes  ms a tweet  longest task ms")
    for client in ("classic", "xweb"):
        # A browser each, because starting a second trace in one can hang.
        with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
            browser = Browser(playwright, profile)
            measure(browser, client, rng)
            browser.context.close()


if __name__ == "__main__":
    main()
