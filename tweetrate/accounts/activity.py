"""Who is reading: the workers keep those members' lists fresh."""

from contextlib import suppress

from django.db import OperationalError

from tweetrate.accounts.models import Activity
from tweetrate.base import sql
from tweetrate.base.clock import MINUTE, now_us

READING_US = 5 * MINUTE


def list_request(member_id: int) -> None:
    """Ask the workers for a new list and taste for this member."""
    now = now_us()
    sql.insert(
        Activity,
        "member_id, active_us, read_us, revision",
        [(member_id, now, now, 1)],
        f"(member_id) {sql.overwrite('active_us, read_us')}, revision = old.revision + 1",
    )


def reading_note(member_id: int, read_us: int) -> bool:
    """Note a read, at most once a minute. Returns whether the member has just come back."""
    now = now_us()
    away_us = abs(now - read_us)
    with suppress(OperationalError):  # A full disk must not stop reading.
        if away_us > READING_US:
            list_request(member_id)
        elif away_us > MINUTE:
            Activity.objects.filter(pk=member_id).update(active_us=now, read_us=now)
    return away_us > READING_US
