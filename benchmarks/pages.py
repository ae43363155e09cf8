"""How long each page takes, over HTTP, for a member of the demo community with 100,000 likes."""

import argparse
import statistics
import time
from urllib.parse import urlencode

import requests

from benchmarks.calls import PAGES
from benchmarks.installs import DATABASES, empty_install

FILTERS = ["vote=dislike", "source=archive&until=2018-01-01", "holds=links"]
REPEATS = 9


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--likes", type=int, default=100_000)
    parser.add_argument("--database", choices=DATABASES, action="append")
    options = parser.parse_args(argv)
    for database in options.database or DATABASES:
        measure(database, options.likes, options.seed)


def measure(database: str, likes: int, seed: int) -> None:
    with empty_install(database, TWEETRATE_WEB_WORKERS="1") as server, requests.Session() as client:
        loaded = server.python(
            "from benchmarks.big_library import library_load\n"
            f"print(json.dumps(library_load({likes}, {seed})))"
        )
        if database == "postgres":
            server.query("ANALYZE")
        client.cookies["sessionid"] = server.session_cookie("demo")["value"]
        server.start("web")
        searches = {
            f"search: {kind}": f"/library/?{urlencode({'q': query})}"
            for kind, query in loaded["queries"].items()
        }
        paths = {path: path for path in [*PAGES, *(f"/library/?{one}" for one in FILTERS)]}
        print(f"\n{database}: {likes:,} likes, indexed in {loaded['seconds']:.1f} s")
        print(f"{'page':44}{'tweets':>7}{'median ms':>11}{'slowest ms':>12}")
        client.get(server.url + "/library/")  # A new process first loads its code and templates.
        for name, path in (paths | searches).items():
            tweets, times = timed(client, server.url + path)
            print(f"{name:44}{tweets:7}{statistics.median(times):11.1f}{max(times):12.1f}")


def timed(client: requests.Session, url: str) -> tuple[int, list[float]]:
    """How many tweets the page shows, and the milliseconds of each request for it."""
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        response = client.get(url, allow_redirects=False)
        times.append(1000 * (time.perf_counter() - began))
        if response.status_code != 200:
            raise SystemExit(f"{url} answered {response.status_code}.")
    return response.text.count("<article"), times


if __name__ == "__main__":
    main()
