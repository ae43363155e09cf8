"""The SQLite file that carries Celery's messages where there is no Redis."""

import sqlite3
from contextlib import closing

from tweetrate.celery import BROKER_FILE, QUEUES, app


def broker_reset() -> None:
    """Start empty. Nothing is lost, since pending work is in rows and not in messages."""
    for path in BROKER_FILE.parent.glob(f"{BROKER_FILE.name}*"):
        path.unlink()
    _execute("PRAGMA journal_mode=WAL")
    # Made here, because processes that start together would race to make them.
    with app.connection_for_write() as connection:
        for queue in QUEUES:
            connection.default_channel.queue_declare(queue)


def broker_prune() -> None:
    """Kombu keeps delivered messages for ever."""
    _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(statement: str) -> None:
    with closing(sqlite3.connect(BROKER_FILE, timeout=20, isolation_level=None)) as broker:
        broker.execute(statement)
