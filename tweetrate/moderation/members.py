"""What staff can do to a member."""

from django.db import transaction
from django.utils import timezone

from tweetrate.accounts.models import Activity, Member
from tweetrate.accounts.sessions import sessions_end
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.feed.models import AtomKey
from tweetrate.moderation.links import links_end
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.models import Recount
from tweetrate.moderation.recounts import recount_advance
from tweetrate.moderation.rights import Refused, member_lock

# Enough for all but the keenest voters. A task does what is left.
_RECOUNT_SECONDS = 2


@transaction.atomic
def member_deactivate(member: Member, by: Member) -> None:
    """Shut the member out. Their votes still count."""
    _shut_out(member_lock(member, by))
    _log(by, Action.DEACTIVATE, member)


@transaction.atomic
def member_reactivate(member: Member, by: Member) -> None:
    """Let the member sign in again. No session, token or link comes back."""
    if member_lock(member, by).suspended_at:
        raise Refused("This member is suspended. Lift the suspension instead.")
    Member.objects.filter(pk=member.pk).update(is_active=True)
    _log(by, Action.REACTIVATE, member)


def member_suspend(member: Member, by: Member) -> None:
    """Shut the member out, and take their votes, claims and follows out of all that others see."""
    with transaction.atomic():
        _shut_out(member_lock(member, by))
        Member.objects.filter(pk=member.pk).update(suspended_at=timezone.now())
        _standing_changed(member)
        _log(by, Action.SUSPEND, member)
    recount_advance(member.pk, _RECOUNT_SECONDS)


def member_unsuspend(member: Member, by: Member) -> None:
    with transaction.atomic():
        member_lock(member, by)
        Member.objects.filter(pk=member.pk).update(suspended_at=None, is_active=True)
        _standing_changed(member)
        _log(by, Action.UNSUSPEND, member)
    recount_advance(member.pk, _RECOUNT_SECONDS)


def _shut_out(member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(is_active=False)
    sessions_end(member)
    member.tokens.all().delete()
    AtomKey.objects.filter(member=member).delete()
    links_end(member)


def _standing_changed(member: Member) -> None:
    # Waits for a vote that is being stored, so that the recount sees it.
    Activity.objects.select_for_update().filter(pk=member.pk).first()
    changes_record(Change.Kind.MEMBER, [member.pk])
    Recount.objects.update_or_create(member=member, defaults={"next_tweet": 0})


def _log(by: Member, action: Action, member: Member) -> None:
    log_record(by, action, f"member {member.pk}", member.pk)
