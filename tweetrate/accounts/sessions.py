from typing import Any, cast

from django.db.models import F

from tweetrate.accounts.models import Member


def member_of(request: Any) -> Member:
    """The member behind a request that has passed the login check."""
    return cast(Member, request.user)


def sessions_end(member: Member) -> None:
    """Sign the member out of every browser: each session holds the count that it began with."""
    Member.objects.filter(pk=member.pk).update(sessions_ended=F("sessions_ended") + 1)
