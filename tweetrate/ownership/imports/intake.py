"""Turning an upload into rows that wait for the task. The file goes with its request."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.core.files.uploadedfile import UploadedFile

from tweetrate.accounts.models import Member
from tweetrate.accounts.profiles import MAX_FOLLOWS
from tweetrate.base.clock import MINUTE, now_us
from tweetrate.base.values import storable
from tweetrate.feed.muting import MAX_MUTES
from tweetrate.ownership.imports.files import BadUpload, Found, uploads_read
from tweetrate.ownership.imports.records import Kind, record_check
from tweetrate.ownership.models import Import
from tweetrate.ratings.votes import MAX_VOTES_A_MINUTE

MAX_VOTES = 2_000_000
MAX_UNFINISHED = 5
MAX_UNREADABLE = 1000
RECORDS_A_PART = 1000
# Half of the limit, so that the member can go on voting meanwhile.
RECENT_VOTES_A_MINUTE = MAX_VOTES_A_MINUTE // 2

_LIMITS = {
    Kind.VOTES: MAX_VOTES,
    Kind.RECENT_VOTES: MAX_VOTES,
    Kind.FOLLOWS: MAX_FOLLOWS,
    Kind.ACCOUNT: 100,
    Kind.MUTES: MAX_MUTES,
    Kind.REMOVED_TERMS: 10_000,
}
_UNFINISHED = (Import.State.READING, Import.State.RUNNING)


def import_start(member: Member, uploads: Sequence[UploadedFile]) -> Import:
    """Raises BadUpload, and then nothing has changed."""
    if member.imports.filter(state__in=_UNFINISHED).count() >= MAX_UNFINISHED:
        raise BadUpload(f"Up to {MAX_UNFINISHED} imports can run at once. Wait for one to finish.")
    job = member.imports.create()
    try:
        _fill(job, uploads_read(uploads))
    except Exception:
        job.delete()
        raise
    return job


def _fill(job: Import, records: Iterable[Found]) -> None:
    parts, unreadable = _Parts(job), list[str]()
    for section, record, place in records:
        try:
            if checked := record_check(section, record):
                parts.add(*checked)
        except ValueError as error:
            unreadable.append(storable(f"{place}: {error}"))
        if len(unreadable) > MAX_UNREADABLE:
            raise BadUpload(f"Over {MAX_UNREADABLE:,} records are unreadable. {unreadable[0]}")
    if not set(parts.counts) - {Kind.ACCOUNT}:
        raise BadUpload(unreadable[0] if unreadable else "There are no likes or follows in that.")
    parts.close()
    notes = []
    if unreadable:
        notes.append(f"Unreadable and left out: {len(unreadable):,}. The first is {unreadable[0]}")
    if (recent := parts.counts[Kind.RECENT_VOTES]) > RECENT_VOTES_A_MINUTE:
        notes.append(
            f"The {recent:,} votes of the last two weeks can move others’ feeds, "
            f"so they go in at {RECENT_VOTES_A_MINUTE} a minute."
        )
    job.votes, job.follows = parts.counts[Kind.VOTES] + recent, parts.counts[Kind.FOLLOWS]
    job.state, job.notes = Import.State.RUNNING, "\n".join(notes)
    job.save()


class _Parts:
    def __init__(self, job: Import) -> None:
        self.job, self.written = job, 0
        self.counts = Counter[Kind]()
        self.open = defaultdict[Kind, list[tuple[Any, ...]]](list)

    def add(self, kind: Kind, record: Sequence[Any]) -> None:
        self.counts[kind] += 1
        if self.counts[kind] > _LIMITS[kind]:
            raise BadUpload(f"That is over the limit of {_LIMITS[kind]:,} {kind} in one import.")
        self.open[kind].append(tuple(record))
        size = RECENT_VOTES_A_MINUTE if kind == Kind.RECENT_VOTES else RECORDS_A_PART
        if len(self.open[kind]) == size:
            self._write(kind)

    def close(self) -> None:
        for kind in list(self.open):
            self._write(kind)

    def _write(self, kind: Kind) -> None:
        minutes = (self.counts[kind] - 1) // RECENT_VOTES_A_MINUTE
        self.job.parts.create(
            kind=kind,
            number=self.written,
            due_us=now_us() + minutes * MINUTE if kind == Kind.RECENT_VOTES and minutes else 0,
            records=orjson.dumps(self.open.pop(kind)),
        )
        self.written += 1
