"""One-time links. The secret travels in the query string, which no log records."""

import secrets
from datetime import timedelta

from django.utils import timezone

from tweetrate.accounts.models import Link, Member
from tweetrate.accounts.tokens import digest_of

LIFETIME = timedelta(days=7)


def link_create(
    purpose: Link.Purpose, *, member: Member | None = None, by: Member | None = None
) -> str:
    """Returns the link's path."""
    secret = secrets.token_urlsafe(24)
    Link.objects.create(
        purpose=purpose,
        digest=digest_of(secret),
        member=member,
        created_by=by,
        expires_at=timezone.now() + LIFETIME,
    )
    return f"/link/?key={secret}"
