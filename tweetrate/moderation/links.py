"""The one-time links that staff make and withdraw."""

from django.db import transaction
from django.db.models import Q

from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Link, Member
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.rights import Refused, member_lock


@transaction.atomic
def invitation_make(by: Member, note: str) -> str:
    """Returns the link's path. The note stays out of the log, which names nobody."""
    log_record(by, Action.LINK, "an invitation")
    return link_create(Link.Purpose.INVITE, by=by, note=note)


@transaction.atomic
def reset_link_make(member: Member, by: Member) -> str:
    """Returns the link's path. Whoever holds it can become the member."""
    current = member_lock(member, by)
    if current.is_superuser or not current.is_active:
        raise Refused("There are no reset links for superusers or deactivated members.")
    log_record(by, Action.LINK, "a password reset", member.pk)
    return link_create(Link.Purpose.RESET, member=member, by=by)


@transaction.atomic
def link_revoke(link: Link, by: Member) -> None:
    log_record(by, Action.DELETE, str(link), link.member_id)
    link.delete()


def links_end(member: Member) -> None:
    """Also for a change of rights: an older link must not open an account that now has more."""
    Link.objects.filter(Q(member=member) | Q(created_by=member)).delete()
