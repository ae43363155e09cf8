"""One-time links. The secret travels in the query string, which no log records."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Link, Member
from tweetrate.accounts.tokens import digest_of

LIFETIME = timedelta(days=7)


class LinkGone(Exception):
    """The link is unknown, used, withdrawn or out of date."""


@transaction.atomic
def link_create(
    purpose: Link.Purpose, *, member: Member | None = None, by: Member | None = None, note: str = ""
) -> str:
    """Returns the link's path. Invitations aside, a new link withdraws the one before."""
    if purpose != Link.Purpose.INVITE:
        Link.objects.filter(purpose=purpose, member=member).delete()
    secret = secrets.token_urlsafe(24)
    Link.objects.create(
        purpose=purpose,
        digest=digest_of(secret),
        member=member,
        created_by=by,
        note=note,
        expires_at=timezone.now() + LIFETIME,
    )
    return f"/link/?key={secret}"


def links_open() -> QuerySet[Link]:
    """The links that work now. One stops working when its maker may no longer make it."""
    links = (
        Link.objects.filter(expires_at__gt=timezone.now())
        .exclude(member__is_active=False)
        .exclude(created_by__is_active=False)
        .exclude(created_by__is_staff=False)
    )
    if Member.objects.filter(is_superuser=True).exists():
        return links.exclude(purpose=Link.Purpose.SETUP)
    return links


def link_find(secret: str, purpose: Link.Purpose | None = None) -> Link:
    link = links_open().filter(digest=digest_of(secret)).first()
    if link is None or purpose not in (None, link.purpose):
        raise LinkGone
    return link


def link_use(link_id: int) -> None:
    """Call this in the transaction that does what the link is for. Of two callers, one fails."""
    is_open = links_open().filter(pk=link_id).exists()
    if not is_open or not Link.objects.filter(pk=link_id).delete()[0]:
        raise LinkGone


@transaction.atomic
def member_join(member: Member, link_id: int) -> None:
    link_use(link_id)
    member.save()
    list_request(member.pk)
