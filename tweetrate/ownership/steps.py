"""Long work goes in short transactions, so that other members can keep voting."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

_LONGEST_PAUSE_SECONDS = 0.1


@contextmanager
def step() -> Iterator[None]:
    began = time.monotonic()
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # SQLite has no queue for its lock: writers poll, and would miss a gap that is too short.
        time.sleep(min((time.monotonic() - began) / 2, _LONGEST_PAUSE_SECONDS))
