"""Who among the staff may do what, and to whom."""

from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat

from tweetrate.accounts.models import Member

MODERATE_TWEETS = "moderation.moderate_tweets"
MODERATE_MEMBERS = "moderation.moderate_members"
SEE_PRIVATE = "moderation.see_private"
INVITE = "accounts.add_link"
EDIT_MEMBERS = "accounts.change_member"
DELETE_MEMBERS = "accounts.delete_member"

MODERATORS = "Moderators"
_OF_MODERATORS = (
    MODERATE_TWEETS,
    MODERATE_MEMBERS,
    INVITE,
    "accounts.view_account",
    "accounts.view_link",
    "accounts.view_member",
    "moderation.view_logentry",
    "moderation.view_report",
    "ratings.view_tweet",
)
_ALL = (*_OF_MODERATORS, SEE_PRIVATE, EDIT_MEMBERS, DELETE_MEMBERS, "feed.view_rankingmodel")


class Refused(Exception):
    """Nothing was changed. The message says why, to whoever asked."""


def permissions_in_use(names: tuple[str, ...] = _ALL) -> QuerySet[Permission]:
    """Django makes four permissions for every table. Only these have any effect here."""
    name = Concat("content_type__app_label", Value("."), "codename")
    return Permission.objects.alias(full_name=name).filter(full_name__in=names)


@transaction.atomic
def moderators_group_ensure() -> None:
    """An operator's changes to the group are kept."""
    group, created = Group.objects.get_or_create(name=MODERATORS)
    if created:
        group.permissions.set(permissions_in_use(_OF_MODERATORS))


def outranks(staff: Member, member: Member) -> bool:
    """Only a superuser acts on staff, and nobody on themselves, so one superuser always remains."""
    has_rights = member.is_staff or member.is_superuser
    return staff.pk != member.pk and (staff.is_superuser or not has_rights)


def member_lock(member: Member, by: Member) -> Member:
    """The member as they are now, locked until the transaction ends. Raises Refused."""
    current = Member.objects.select_for_update(no_key=True).get(pk=member.pk)
    if not outranks(by, current):
        raise Refused("Only a superuser can do this to staff, and nobody to themselves.")
    return current
