"""A real TweetRate install: its own data folder, and real processes."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg
import requests

from tests.support.services import eventually, free_port

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
# Tests wait for ticks and for processes to load. Benchmarks take these away again.
QUICKER = {"TWEETRATE_COMPARE_SECONDS": "1", "TWEETRATE_WEB_WORKERS": "1"}


class Server:
    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "log"
        self.processes = []
        self.env = {
            **{name: text for name, text in os.environ.items() if not name.startswith("DJANGO_")},
            "TWEETRATE_DATA_DIR": str(self.folder / "data"),
            **QUICKER,
            **settings,
        }

    def spawn(self, *words):
        """Start a command, with its output in `self.log`."""
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*MANAGE, *words], env=self.env, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def start(self, command="serve", *words):
        """Start `serve`, or `web` alone, and wait until it answers."""
        process = self.spawn(command, "--port", str(self.port), *words)
        eventually(lambda: process.poll() is not None or requests.get(f"{self.url}/healthz").ok)
        assert process.poll() is None, self.log.read_text()
        return process

    def stop(self):
        while self.processes:
            kill_tree(self.processes.pop())

    def run(self, *words, check=True):
        done = subprocess.run(
            [*MANAGE, *map(str, words)], env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def python(self, code):
        """Run code in Django's shell, with the models imported. Returns the JSON that it prints."""
        printed = self.run("shell", "-v0", "-c", f"import json\n{code}").stdout
        return json.loads(printed) if printed else None

    def tokens(self, *names):
        """Add these members, unless they exist, and return a new token for each."""
        return self.python(
            "from tweetrate.accounts.tokens import token_create\n"
            f"members = [Member.objects.get_or_create(username=n)[0] for n in {names!r}]\n"
            "print(json.dumps(list(map(token_create, members, ['Test'] * len(members)))))"
        )

    def session_cookie(self, name):
        """For Playwright's `context.add_cookies([...])`: signs this member in."""
        value = self.python(
            "from django.test import Client; client = Client()\n"
            f"client.force_login(Member.objects.get_or_create(username={name!r})[0])\n"
            "print(json.dumps(client.cookies['sessionid'].value))"
        )
        return {"name": "sessionid", "value": value, "url": self.url}

    def call(self, token, method, path, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        return requests.request(
            method, f"{self.url}/api/v1/{path}", json=body, headers=headers, timeout=60
        )

    def vote(self, token, tweet_ids, value=1):
        votes = [{"tweet_id": str(one), "value": value} for one in tweet_ids]
        self.call(token, "POST", "votes", {"votes": votes}).raise_for_status()

    def feed(self, token):
        results = self.call(token, "GET", "feed").json()["results"]
        return [int(entry["tweet"]["id"]) for entry in results]

    def connect(self):
        if url := self.env.get("DATABASE_URL"):
            return psycopg.connect(url, autocommit=True)
        path = self.folder / "data" / "tweetrate.sqlite3"
        return sqlite3.connect(path, timeout=30, isolation_level=None)

    def query(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        parent.suspend()
        for one in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                one.send_signal(signal.SIGKILL)
    process.wait()
