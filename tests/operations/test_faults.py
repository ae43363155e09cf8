"""A bad night on PostgreSQL and Redis, with web, beat and two engine workers as processes apart."""

from contextlib import closing

import pytest

from tests.support.server import Server, kill_tree
from tests.support.services import Postgres, Redis, eventually
from tests.support.voting import Crowd


class Cluster:
    def __init__(self, folder, postgres, redis):
        self.postgres, self.redis = postgres, redis
        self.server = Server(
            folder,
            DATABASE_URL=postgres.new_database(),
            REDIS_URL=redis.url,
            TWEETRATE_ENGINE_WORKERS="2",
            TWEETRATE_WEB_WORKERS="2",
        )
        self.server.run("migrate")
        self.workers = [self.server.spawn("worker", f"engine-{n}") for n in range(2)]
        self.server.spawn("beat")
        self.web = self.server.start("web")
        self.crowd = Crowd(self.server)

    def tick(self):
        return self.server.query("SELECT COALESCE(MIN(tick), 0) FROM feed_progress")[0][0]

    def wait_for_ticks(self):
        goal = self.tick() + 3
        eventually(lambda: self.tick() >= goal, seconds=120)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with closing(Postgres()) as postgres, closing(Redis()) as redis:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), postgres, redis)
        try:
            with cluster.crowd:
                cluster.wait_for_ticks()
            yield cluster
        finally:
            cluster.server.stop()


@pytest.fixture
def cluster(running):
    yield running
    print(running.server.log.read_text()[-4000:])


def test_the_web_server_is_killed(cluster):
    with cluster.crowd as crowd:
        failures = crowd.failures
        kill_tree(cluster.web)
        cluster.web = cluster.server.start("web")

    assert crowd.failures > failures
    crowd.check()


def test_a_worker_is_killed_in_the_middle_of_writing(cluster):
    server = cluster.server
    waiting = (
        "SELECT COUNT(*) FROM pg_locks WHERE NOT granted AND relation = 'feed_score'::regclass"
    )
    with cluster.crowd as crowd:
        with closing(server.connect()) as blocker, blocker.transaction():
            blocker.execute("LOCK feed_score IN SHARE MODE")
            eventually(lambda: server.query(waiting) == [(2,)])
            kill_tree(cluster.workers[0])
        cluster.workers[0] = server.spawn("worker", "engine-0")

    crowd.check()


def test_voting_and_reading_go_on_while_redis_is_down_and_it_returns_empty(cluster):
    with cluster.crowd as crowd:
        failures = crowd.failures
        cluster.redis.client.flushall()
        cluster.wait_for_ticks()
        cluster.redis.close()
        crowd.wait_for_votes(40)
        assert cluster.server.feed(crowd.tokens["voter0"])
        cluster.redis.start()

    assert crowd.failures == failures
    crowd.check()


def test_postgresql_crashes(cluster):
    with cluster.crowd as crowd:
        failures = crowd.failures
        cluster.postgres.crash()
        eventually(lambda: crowd.failures > failures + 15)
        assert cluster.server.call(crowd.tokens["voter0"], "GET", "feed").status_code == 503
        cluster.postgres.start()

    crowd.check()


def test_two_beats(cluster):
    with cluster.crowd as crowd:
        second = cluster.server.spawn("beat")
        cluster.wait_for_ticks()
        cluster.wait_for_ticks()
        assert second.poll() is None
        kill_tree(second)

    crowd.check()


def test_tasks_are_delivered_twice_and_to_two_workers(cluster):
    with cluster.crowd as crowd:
        twin = cluster.server.spawn("worker", "engine-0")
        loads = cluster.server.log.read_text().count("Engine 0 loaded")
        cluster.server.python(
            "from tweetrate.feed.tasks import compare\n"
            "for n in range(60): compare.apply_async((0,), queue='engine-0', task_id=str(n // 2))"
        )
        eventually(lambda: cluster.server.log.read_text().count("Engine 0 loaded") > loads)
        cluster.wait_for_ticks()

    crowd.check()
    kill_tree(twin)


def test_transactions_commit_out_of_order(cluster):
    server = cluster.server
    with cluster.crowd as crowd, closing(server.connect()) as slow, slow.transaction():
        slow.execute("INSERT INTO ratings_tweet (id, likes) VALUES (777, 1)")
        slow.execute(
            """INSERT INTO ratings_rating (member_id, tweet_id, value, voted_us, stored_us)
               SELECT id, 777, 1, extract(epoch FROM now()) * 1e6, 1
               FROM accounts_member WHERE username = 'voter0'"""
        )
        cluster.wait_for_ticks()
    crowd.acknowledged["voter0", 777] = 1

    crowd.check()
    [(entries,)] = server.query("SELECT entries FROM feed_score ORDER BY member_id DESC LIMIT 1")
    assert (777).to_bytes(8, "little") in entries


def test_writes_fail_for_a_while(cluster):
    server = cluster.server
    with cluster.crowd as crowd:
        failures = crowd.failures
        server.query(
            """CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS
               $$ BEGIN RAISE disk_full USING MESSAGE = 'no room in ' || TG_TABLE_NAME; END $$"""
        )
        for table in ("feed_score", "ratings_rating"):
            server.query(f"CREATE TRIGGER broken BEFORE INSERT ON {table} EXECUTE FUNCTION fail()")
            eventually(lambda: f"no room in {table}" in server.log.read_text())  # noqa: B023
        eventually(lambda: crowd.failures > failures)
        for table in ("feed_score", "ratings_rating"):
            server.query(f"DROP TRIGGER broken ON {table}")

    crowd.check()


def test_the_log_of_that_night_holds_no_token_and_no_tweet_text(cluster):
    log = cluster.server.log.read_text()

    assert "Engine 1 loaded" in log
    assert "Made-up text" not in log
    assert not any(token in log for token in cluster.crowd.tokens.values())
