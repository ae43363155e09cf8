"""Ticks put changes in order for the workers.

Row ids cannot do that: on PostgreSQL a row with a lower id may commit later. So a new or changed
row has no tick, and gets one only under the clock's lock. Whoever reads tick n from the clock can
then see every row stamped up to n.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import models, transaction

from tweetrate.base import sql
from tweetrate.base.clock import now_us
from tweetrate.base.models import Change, Clock


def changes_record(kind: Change.Kind, subjects: Iterable[int] = (0,)) -> None:
    """Call this in the transaction that makes the change."""
    now = now_us()
    sql.insert(Change, "kind, subject, stored_us", [(kind.value, one, now) for one in subjects])


def clock_read() -> Clock:
    return Clock.objects.get_or_create(pk=1)[0]


@contextmanager
def next_tick() -> Iterator[int]:
    """A transaction that holds the clock. Rows written in it may carry the tick that it yields."""
    with transaction.atomic():
        clock, _ = Clock.objects.select_for_update().get_or_create(pk=1)
        clock.tick += 1
        clock.save(update_fields=["tick"])
        yield clock.tick


def stamp_pending(*tables: type[models.Model]) -> None:
    """Give the next tick to all rows that have none. With no such row, write nothing."""
    pending = [table._default_manager.filter(tick=None) for table in tables]
    if not any(rows.exists() for rows in pending):
        return
    with next_tick() as tick:
        for rows in pending:
            # A locked row is being changed again, so it can wait; waiting for it could deadlock.
            free = rows.select_for_update(skip_locked=True).values("pk")
            rows.filter(pk__in=free).update(tick=tick)
