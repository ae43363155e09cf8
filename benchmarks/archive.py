"""Import an X archive through a real server while others vote; then export it, and delete it."""

import argparse
import io
import json
import random
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import numpy as np
import requests

from benchmarks.installs import DATABASES, FIRST_TWEET, empty_install
from tests.support.server import Server
from tests.support.services import eventually

VOTERS = 4
# Each voter stays under the limit of 600 votes a minute.
VOTE_PAUSE_SECONDS = 0.125


def archive_make(likes: int, seed: int) -> bytes:
    """A zip with made-up likes of 25 words, and 2,000 follows."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("etaoinshrdlcum", k=rng.randint(2, 9))) for _ in range(30_000)]
    records = {
        "like": [
            {
                "tweetId": str(tweet_id),
                "fullText": " ".join(rng.choices(words, k=25)),
                "expandedUrl": f"https://twitter.com/i/web/status/{tweet_id}",
            }
            for tweet_id in sorted(rng.sample(range(10**17, FIRST_TWEET), likes), reverse=True)
        ],
        "following": [{"accountId": str(one)} for one in rng.sample(range(10**9), 2000)],
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for kind, rows in records.items():
            listed = json.dumps([{kind: row} for row in rows], indent=2)
            archive.writestr(f"data/{kind}.js", f"window.YTD.{kind}.part0 = {listed}")
    return buffer.getvalue()


class Visitor:
    """A signed-in member's browser."""

    def __init__(self, server: Server, name: str) -> None:
        self.server, self.name, self.session = server, name, requests.Session()
        self.session.cookies["sessionid"] = server.session_cookie(name)["value"]

    def get(self, path: str) -> requests.Response:
        response = self.session.get(self.server.url + path)
        response.raise_for_status()
        return response

    def post(self, path: str, fields: dict[str, str], file: bytes = b"") -> None:
        fields = {**fields, "csrfmiddlewaretoken": self.get(path).cookies["csrftoken"]}
        files = {"files": ("upload", file)} if file else None
        self.session.post(self.server.url + path, fields, files=files).raise_for_status()

    def imports(self, file: bytes) -> None:
        self.post("/import/", {}, file)
        while "<progress" in self.get("/import/").text:
            time.sleep(0.25)

    def votes(self) -> int:
        return self.server.query(
            "SELECT COUNT(*) FROM ratings_rating r JOIN accounts_member m ON m.id = r.member_id "
            f"WHERE m.username = '{self.name}'"
        )[0][0]


def while_voting(server: Server, tokens: list[str], job: Callable[[], object]) -> str:
    """Run the job, and describe how long it and the others' votes took. A refused vote raises."""
    done, tweet_ids = Event(), count(FIRST_TWEET + time.time_ns() // 1000)

    def keep_voting(token: str) -> list[float]:
        waits: list[float] = []
        while not waits or not done.wait(VOTE_PAUSE_SECONDS):
            began = time.perf_counter()
            server.vote(token, [next(tweet_ids)])
            waits.append(time.perf_counter() - began)
        return waits

    with ThreadPoolExecutor(len(tokens)) as pool:
        voters, began = pool.map(keep_voting, tokens), time.perf_counter()
        try:
            job()
        finally:
            seconds = time.perf_counter() - began
            done.set()
        waits_ms = np.concatenate(list(voters)) * 1000
    median, worst = np.percentile(waits_ms, [50, 100])
    return f"{seconds:8.1f} {len(waits_ms):12,} {median:10.0f} {worst:9.0f}"


def measure(database: str, archive: bytes, likes: int) -> None:
    with empty_install(database) as server:
        tokens = server.tokens(*(f"voter{number}" for number in range(VOTERS)))
        server.run("token", "archivist", "--create")
        member = Visitor(server, "archivist")
        server.start()
        server.vote(tokens[0], [FIRST_TWEET])
        eventually(lambda: server.query("SELECT 1 FROM feed_score"), seconds=300)  # It may compile.

        def report(name: str, job: Callable[[], object]) -> None:
            print(f"{database:9} {name:12} {while_voting(server, tokens, job)}", flush=True)

        report("import", lambda: member.imports(archive))
        assert member.votes() == likes
        report("export", lambda: member.get("/export/"))
        report("delete", lambda: member.post("/account/delete/", {"name": member.name}))
        assert server.query(f"SELECT COUNT(*) FROM ratings_tweet WHERE id < {FIRST_TWEET}") == [
            (0,)
        ]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--likes", type=int, default=100_000)
    parser.add_argument("--database", choices=DATABASES, action="append")
    options = parser.parse_args(argv)
    archive = archive_make(options.likes, options.seed)
    print(f"{options.likes:,} likes, while {VOTERS} other members vote")
    print("database  job           seconds  their votes  median ms  worst ms")
    for database in options.database or DATABASES:
        measure(database, archive, options.likes)


if __name__ == "__main__":
    main()
