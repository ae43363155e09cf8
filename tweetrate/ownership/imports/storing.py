"""Storing the waiting parts, each whole or not at all, so a kill loses nothing."""

import logging
import time
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError

from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Member
from tweetrate.accounts.profiles import ProfileError, follows_set, member_link_x, profile_changed
from tweetrate.base import sql
from tweetrate.base.clock import SECOND, now_us
from tweetrate.feed.models import IgnoredTerm, TermKind
from tweetrate.feed.muting import mute_add
from tweetrate.feed.taste import Term
from tweetrate.ownership.imports.records import ImportedVote, Kind
from tweetrate.ownership.imports.votes import old_votes_store, recent_votes_store
from tweetrate.ownership.models import Import, ImportPart
from tweetrate.ownership.steps import step
from tweetrate.ratings.votes import TooManyVotes

logger = logging.getLogger(__name__)


def imports_advance(seconds: float) -> None:
    """Store at least one part, if any is due, and go on for about this long."""
    deadline = time.monotonic() + seconds
    waiting = ImportPart.objects.filter(
        job__state=Import.State.RUNNING, job__member__is_active=True
    )
    while part := waiting.filter(due_us__lte=now_us()).order_by("number").first():
        try:
            _part_take(part)
        except TooManyVotes as error:
            waiting.filter(pk=part.pk).update(due_us=now_us() + error.wait_seconds * SECOND)
        except (OperationalError, InterfaceError):
            raise  # The database is away or busy: the part waits for the next run.
        except Exception:
            logger.exception("Import %d failed.", part.job_id)
            with step():
                ImportPart.objects.filter(job=part.job_id).delete()
                Import.objects.filter(pk=part.job_id).update(state=Import.State.FAILED)
        if time.monotonic() > deadline:
            return


def _part_take(part: ImportPart) -> None:
    records = orjson.loads(bytes(part.records))
    with step():
        if not ImportPart.objects.filter(pk=part.pk).delete()[0]:
            return  # Another run took it, or the member is being deleted.
        job = Import.objects.select_for_update(no_key=True).get(pk=part.job_id)
        if part.kind in (Kind.VOTES, Kind.RECENT_VOTES):
            store = old_votes_store if part.kind == Kind.VOTES else recent_votes_store
            job.votes_added += store(job.member_id, [ImportedVote(*vote) for vote in records])
            job.votes_done += len(records)
        elif note := _profile_store(job.member, Kind(part.kind), records):
            job.notes = "\n".join(dict.fromkeys([*job.notes.splitlines(), note]))
        if not job.parts.exists():
            job.state = Import.State.DONE
            list_request(job.member_id)
        job.save()


def _profile_store(member: Member, kind: Kind, records: list[Any]) -> str:
    """Add to what the member has here, and replace nothing. Returns a note for them, or ""."""
    try:
        if kind == Kind.FOLLOWS:
            follows_set(member, dict(records), replace=False)
        elif kind == Kind.ACCOUNT and member.x_account_id is None:
            member_link_x(member, *records[0])
        elif kind == Kind.REMOVED_TERMS:
            profile_changed(member.pk)
            rows = [(member.pk, Term(*record).spelled) for record in records]
            sql.insert(IgnoredTerm, "member_id, term", rows, "DO NOTHING")
        elif kind == Kind.MUTES:
            return _mutes_store(member, [Term(*record) for record in records])
    except ProfileError as error:
        return str(error)
    return ""


def _mutes_store(member: Member, mutes: list[Term]) -> str:
    note = ""
    for mute in mutes:
        try:
            mute_add(member.pk, f'"{mute.text}"' if mute.kind == TermKind.WORD else mute.spelled)
        except ValueError as error:
            note = f"Some mutes were left out. {error}"
    return note
