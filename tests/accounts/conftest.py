from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from tests.accounts.fake_x import FakeX


@pytest.fixture
def signed_in(client, member):
    client.force_login(member)
    return client


@pytest.fixture
def at_once(transactional_db):
    """at_once(job, n) runs job(0) to job(n - 1) together, each on a connection of its own."""

    def run(job, count):
        barrier = Barrier(count)

        def one(number):
            barrier.wait()
            try:
                return job(number)
            finally:
                connection.close()

        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(one, range(count)))

    return run


@pytest.fixture
def x():
    with FakeX() as server:
        yield server
        server.shutdown()
