"""`tweetrate serve` with nothing else installed: SQLite, and Celery with no Redis."""

import re
import signal
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import requests

from tests.support.services import Redis, eventually
from tests.support.voting import Crowd, opposite_groups


def family(process):
    """The web server, its worker and their resource tracker, two Celery workers and beat."""
    children = psutil.Process(process.pid).children
    return eventually(lambda: len(children(recursive=True)) >= 6 and children(recursive=True))


def all_gone(processes):
    return not any(one.is_running() and one.status() != "zombie" for one in processes)


def printed_link(server):
    return eventually(lambda: re.search(r"http\S+key=\S+", server.log.read_text()))[0]


@pytest.mark.parametrize("services", ["embedded", "postgres and redis"])
def test_each_groups_new_like_comes_first_in_its_own_feeds(install, request, services):
    with closing(Redis()) as redis:
        server = install()
        if services != "embedded":
            database = request.getfixturevalue("postgres").new_database()
            server.env |= {"DATABASE_URL": database, "REDIS_URL": redis.url}
        process = server.start()
        groups = opposite_groups(server)
        for own, group in groups.items():
            server.vote(group[0], [own + 50])

        def firsts():
            return {
                own: [server.feed(one)[:1] for one in group[1:]] for own, group in groups.items()
            }

        eventually(lambda: firsts() == {100: [[150]] * 3, 200: [[250]] * 3}, seconds=120)
        assert requests.get(printed_link(server)).ok
        assert (server.folder / "data" / "secret_key").stat().st_mode & 0o077 == 0

        children = family(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert eventually(lambda: all_gone(children), seconds=5)


def test_killed_children_come_back_and_a_killed_serve_leaves_none(install):
    server = install()
    process = server.start()
    with Crowd(server) as crowd:
        family(process)
        for child in psutil.Process(process.pid).children():
            child.kill()
        eventually(lambda: crowd.failures or server.log.read_text().count("Starting it again") == 4)
        crowd.wait_for_votes(30)
    crowd.check()

    with crowd:
        children = family(process)
        process.kill()
        eventually(lambda: all_gone(children), seconds=10)
        server.start()
    crowd.check()


def test_the_clock_jumps_years_ahead_and_back(install, tmp_path):
    def loads():
        return server.log.read_text().count("Engine 0 loaded")

    days_ahead = tmp_path / "days"
    days_ahead.write_text("0")
    clock = Path(__file__).with_name("false_clock")
    server = install(PYTHONPATH=str(clock), DAYS_AHEAD_FILE=str(days_ahead))
    server.start()
    with Crowd(server) as crowd:
        for count, days in enumerate((1000, 0), start=1):
            eventually(lambda: loads() >= count, seconds=120)  # noqa: B023
            crowd.wait_for_votes(30)
            days_ahead.write_text(str(days))
        eventually(lambda: loads() >= 3)
    crowd.check()


def test_the_learn_task_runs_once_however_often_it_is_fired(install):
    server = install()
    server.start()
    server.vote(*server.tokens("voter"), [1, 2])
    eventually(lambda: server.query("SELECT 1 FROM feed_progress WHERE tick > 0"), seconds=120)

    server.python("from tweetrate.feed.tasks import learn; learn.delay(); learn.delay()")

    eventually(lambda: "No better model was found" in server.log.read_text())
    assert server.query("SELECT votes FROM feed_rankingmodel") == [(2,)]


def test_a_busy_port_or_data_folder_stops_the_start(install):
    server, other = install(), install()
    server.start()

    assert "in use" in other.run("serve", "--port", server.port, check=False).stderr
    assert "another server" in server.run("serve", "--port", other.port, check=False).stderr


def test_the_demo_signs_you_in_to_a_personal_feed_and_keeps_voting(install):
    server = install()
    server.start("serve", "--demo")
    [(loaded,)] = server.query("SELECT COUNT(*) FROM ratings_rating")
    server.query("DELETE FROM ratings_rating WHERE voted_us > (unixepoch() - 3600) * 1000000")
    visitor = requests.Session()

    assert "made up" in visitor.get(printed_link(server)).text
    eventually(lambda: visitor.get(f"{server.url}/api/v1/feed").json()["personal"], seconds=120)
    results = visitor.get(f"{server.url}/api/v1/feed").json()["results"]
    assert len(results) == 20 and all(entry["tweet"]["text"] for entry in results)
    eventually(lambda: server.query("SELECT COUNT(*) FROM ratings_rating")[0][0] >= loaded)
