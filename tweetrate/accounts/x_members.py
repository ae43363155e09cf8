"""What a proved X account entitles its owner to. A merely claimed one counts for nothing here."""

from itertools import chain, count

from django.db import IntegrityError, transaction

from tweetrate.accounts.links import LinkGone, member_join
from tweetrate.accounts.models import Account, Member
from tweetrate.accounts.profiles import member_link_x


class XRefused(Exception):
    """The message says why, to whoever tried."""


def x_sign_in(x_id: int, handle: str, invitation_id: int | None) -> tuple[Member, bool]:
    """The member who owns this X account, and whether they have only now joined."""
    if member := Member.objects.filter(x_proved=True, x_account__x_id=x_id).first():
        if not member.is_active:
            raise XRefused("This account is deactivated.")
        x_prove(member, x_id, handle)
        return member, False
    if invitation_id is None:
        raise XRefused(
            f"No member has proved that @{handle} is theirs. Sign in with your password and link "
            "it on your account page, or open your invitation if you are new."
        )
    member = Member(username=_free_name(handle))
    member.set_unusable_password()
    try:
        with transaction.atomic():
            member_join(member, invitation_id)
            x_prove(member, x_id, handle)
    except LinkGone:
        raise XRefused("That invitation no longer works. Ask for a new one.") from None
    except IntegrityError:
        raise XRefused("Somebody has just taken that name. Open your invitation again.") from None
    return member, True


def x_prove(member: Member, x_id: int, handle: str) -> None:
    try:
        with transaction.atomic():
            # By id alone: a handle can pass from one person to another, and anybody can claim one.
            member_link_x(member, x_id, "", proved=True)
            Account.objects.filter(x_id=x_id).update(handle=handle.lower())
    except IntegrityError:
        raise XRefused(f"Another member has proved that @{handle} is theirs.") from None


def _free_name(handle: str) -> str:
    names = chain([handle], (f"{handle}-{number}" for number in count(2)))
    return next(name for name in names if not Member.objects.filter(username__iexact=name).exists())
