import os
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import CommandError
from kombu.transport.sqlalchemy import Transport

from tweetrate.base.commands import QuickCommand
from tweetrate.celery import QUEUES, SLOW_QUEUE, app


class Command(QuickCommand):
    help = "Run the Celery worker of one queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", help="slow, or engine-0, engine-1... for each engine worker")

    def handle(self, *, queue: str, **options: Any) -> None:
        if queue not in QUEUES:
            raise CommandError(f"The queues are {', '.join(QUEUES)}: see TWEETRATE_ENGINE_WORKERS.")
        # As a transport option, this would crash the SQLite transport.
        Transport.polling_interval = 2 if queue == SLOW_QUEUE else 1
        # Its warning about running as root concerns pickled messages, and we accept only JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        # One process, because the engine lives in its memory.
        worker = app.Worker(
            hostname=f"{queue}@{os.uname().nodename}",
            pool_cls="solo",
            queues=[queue],
            quiet=True,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
            redirect_stdouts=False,
        )
        worker.start()
        raise SystemExit(worker.exitcode)
