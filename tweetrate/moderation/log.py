"""The log of what staff did and saw."""

from tweetrate.accounts.models import Member
from tweetrate.moderation.models import LogEntry

Action = LogEntry.Action


def log_record(by: Member, action: Action, subject: str, member_id: int | None = None) -> None:
    """Call this in the transaction that makes the change, or before showing what was asked for."""
    LogEntry.objects.create(actor=by, action=action, subject=subject, member_id=member_id)
