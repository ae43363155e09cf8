"""Every admin list, with its searches and filters, and the dashboard, over HTTP."""

import statistics

import requests

from benchmarks.commands import seconds_of
from tests.support.server import Server

_RUNS = 3


def measure(server: Server, seed: int) -> None:
    made = server.python(
        f"from benchmarks.admin_rows import prepare; print(json.dumps(prepare({seed})))"
    )
    print(f"  admin: {made['summary']}")
    session = requests.Session()
    session.cookies.set("sessionid", server.session_cookie("root")["value"])
    server.start("web")

    def timed(path: str) -> tuple[float, str]:
        def get() -> None:
            response = session.get(f"{server.url}/admin/{path}", allow_redirects=False)
            assert response.status_code == 200, (path, response.status_code)

        return statistics.median(seconds_of(get) for _ in range(_RUNS)), path

    for name, paths in made["pages"].items():
        seconds, path = max(map(timed, paths))
        print(
            f"  {name:22} slowest of {len(paths):2} pages {seconds * 1000:5.0f} ms  /admin/{path}"
        )
    server.stop()
