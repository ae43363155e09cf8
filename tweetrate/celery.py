"""The Celery app. Only beat and the workers load it: web processes leave their work in rows."""

import logging
import os
import time
from collections.abc import Callable
from typing import Any

from celery import Celery, Task, beat, signals
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tweetrate.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

logger = logging.getLogger(__name__)

SLOW_QUEUE = "slow"
ENGINE_QUEUES = [f"engine-{share}" for share in range(settings.ENGINE_WORKERS)]
QUEUES = [*ENGINE_QUEUES, SLOW_QUEUE]
# With no Redis, messages pass through a SQLite file of their own.
BROKER_FILE = settings.DATA_DIR / "broker.sqlite3"


class Scheduler(beat.Scheduler):
    """Keeps no file, and does not sit waiting after the clock has been put back."""

    _last_seen = 0.0

    def tick(self, *args: Any, **kwargs: Any) -> float:
        if time.time() < self._last_seen:
            for entry in self.schedule.values():
                entry.last_run_at = self.app.now()
            self._heap = None
        self._last_seen = time.time()
        return super().tick(*args, **kwargs)


class RepeatedTask(Task):
    """Beat will fire it again, so a database that is down costs one line of log and no retry."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            super().__call__(*args, **kwargs)
        except (OperationalError, InterfaceError) as error:
            logger.error("The database failed %s: %s", self.name, error)
            connection.close()


app = Celery("tweetrate", task_cls=RepeatedTask)
app.conf.update(
    broker_url=settings.REDIS_URL or f"sqla+sqlite:///{BROKER_FILE}",
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
    task_default_queue=SLOW_QUEUE,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    result_expires=None,
)
# Connecting anew would cost more than an idle task does.
app.conf["CELERY_DB_REUSE_MAX"] = 1000
app.autodiscover_tasks()


def every(*, seconds: int) -> Callable[[Callable[[], None]], Any]:
    """Make a function a task that beat puts on the slow queue. A late message is dropped."""

    def register(function: Callable[[], None]) -> Any:
        task = app.task(function)
        app.add_periodic_task(seconds, task.s(), name=task.name, expires=max(seconds, 30))
        return task

    return register


@signals.setup_logging.connect
def _keep_djangos_logging(**details: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
