"""What the extension costs x.com's page while a member scrolls, by Chromium's own profiler."""

import argparse
import random
import tempfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from playwright.sync_api import CDPSession, sync_playwright

from tests.extension import x_pages
from tests.extension.browser import Browser

TWEETS = 1000
ROUNDS = 4
TWEETS_A_RESPONSE = 20
ROWS_ON_PAGE = 20
WORDS = [f"word{number}" for number in range(5000)]
# X's own posts have about 200 elements, and 8 kB of JSON.
FILLER_MARKUP = "<div><div><span></span></div></div>" * 60
FILLER_JSON = {f"field{number}": {"value": "x" * 20, "count": 1} for number in range(130)}
SCROLL = """async ([rows, kept]) => {
    const list = document.querySelector("main");
    for (const row of rows) {
        list.insertAdjacentHTML("beforeend", row);
        if (list.children.length > kept) list.firstElementChild.remove();
        await new Promise(resolve => setTimeout(resolve));
    }
}"""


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
    for _ in range(TWEETS // TWEETS_A_RESPONSE):
        batch = [next(posts) for _ in range(TWEETS_A_RESPONSE)]
        answer = x_pages.timeline(*(as_json(post, card=FILLER_JSON) for post in batch))
        browser.load(answer, by="xhr" if client == "classic" else "fetch")
        rows = [as_row(post).replace("</article>", f"{FILLER_MARKUP}</article>") for post in batch]
        browser.x.evaluate(SCROLL, [rows, ROWS_ON_PAGE])
    browser.button(batch[-1].id).wait_for()


def stretches_ms(profile: dict[str, Any]) -> list[float]:
    """Each unbroken stretch with a script of ours on the stack, and the collections within it."""
    nodes = {node["id"]: node for node in profile["nodes"]}
    ours: set[int] = set()
    for node in profile["nodes"]:  # Parents come before their children.
        if node["id"] in ours or node["callFrame"]["url"].startswith("chrome-extension://"):
            ours.update([node["id"], *node.get("children", [])])
    inside, samples = False, []
    for node_id, microseconds in zip(profile["samples"], profile["timeDeltas"][1:], strict=False):
        if nodes[node_id]["callFrame"]["functionName"] != "(garbage collector)":
            inside = node_id in ours
        samples.append((inside, microseconds / 1000))
    return [sum(ms for _, ms in run) for mine, run in groupby(samples, lambda s: s[0]) if mine]


def memory(session: CDPSession) -> tuple[float, int]:
    session.send("HeapProfiler.collectGarbage")
    heap_mb = session.send("Runtime.getHeapUsage")["usedSize"] / 1e6
    return heap_mb, session.send("Memory.getDOMCounters")["nodes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    rng = random.Random(parser.parse_args().seed)
    print("client   tweets  ms a tweet  longest task ms  page heap MB  DOM nodes")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        browser = Browser(playwright, profile)
        browser.inside.evaluate("taste => chrome.storage.local.set({ taste })", made_up_taste(rng))
        for client in ("classic", "xweb"):
            session = browser.context.new_cdp_session(browser.visit(x_pages.page()))
            session.send("Profiler.enable")
            session.send("Profiler.setSamplingInterval", {"interval": 200})
            for done in range(1, ROUNDS + 1):
                session.send("Profiler.start")
                scroll(browser, client, made_up_posts(rng))
                stretches = stretches_ms(session.send("Profiler.stop")["profile"])
                heap_mb, nodes = memory(session)
                print(
                    f"{client:8} {done * TWEETS:6} {sum(stretches) / TWEETS:11.2f}"
                    f" {max(stretches):16.1f} {heap_mb:13.1f} {nodes:10}"
                )
            session.detach()
        browser.context.close()


if __name__ == "__main__":
    main()
