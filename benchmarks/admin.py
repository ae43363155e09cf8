"""Every admin list, with its searches and filters, and the dashboard, over HTTP.

`--members 50000` gives 4.2 million ratings and a million tweets.
"""

import argparse
import statistics
import time

import psutil
import requests

from benchmarks.installs import DATABASES, loaded_install, stream_of
from tests.support.server import Server

_RUNS = 3


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--members", type=int, default=5000)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--all", action="store_true", help="print every page, not only the slowest")
    options = parser.parse_args(argv)
    votes = stream_of(options.members, options.seed)
    for database in options.databases:
        with loaded_install(database, votes, TWEETRATE_WEB_WORKERS="1") as server:
            made = server.python(
                "from benchmarks.admin_rows import prepare\n"
                f"print(json.dumps(prepare({options.seed})))"
            )
            print(f"{database}: {made['summary']}")
            measure(server, made["pages"], options.all)


def measure(server: Server, pages: dict[str, list[str]], show_all: bool) -> None:
    session = requests.Session()
    session.cookies.set("sessionid", server.session_cookie("root")["value"])
    server.start("web")
    # Both the web server and PostgreSQL descend from this process.
    session.get(f"{server.url}/admin/")
    processes = psutil.Process().children(recursive=True)

    def timed(path: str) -> tuple[float, float, str]:
        walls, cpu_before = [], _cpu_seconds(processes)
        for _ in range(_RUNS):
            began = time.perf_counter()
            response = session.get(f"{server.url}/admin/{path}", allow_redirects=False)
            walls.append(time.perf_counter() - began)
            assert response.status_code == 200, (path, response.status_code)
        return statistics.median(walls), (_cpu_seconds(processes) - cpu_before) / _RUNS, path

    print(f"{'':22}{'pages':>6}{'ms':>7}{'CPU ms':>8}  slowest (median of {_RUNS})")
    for name, paths in pages.items():
        times = sorted(map(timed, paths), reverse=True)
        for wall, cpu, path in times if show_all else times[:1]:
            print(f"{name:22}{len(paths):6}{wall * 1000:7.0f}{cpu * 1000:8.0f}  /admin/{path}")


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(one.cpu_times()[:2]) for one in processes if one.is_running())


if __name__ == "__main__":
    main()
