"""A member's place on X: their own account and those that they follow."""

from collections.abc import Mapping

from django.db import transaction

from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Account, Following, Member
from tweetrate.base import sql
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record

MAX_FOLLOWS = 50_000


class ProfileError(Exception):
    pass


def account_for(x_id: int | None, handle: str) -> tuple[int, bool] | None:
    """Find or add an account, and return its key and whether staff removed it.

    Anybody can send these, so they fill gaps but never replace what is known.
    """
    handle = handle.lower()
    if x_id is None and not handle:
        return None
    found = sql.rows(
        """SELECT id, x_id, handle, removed_at IS NOT NULL FROM accounts_account
           WHERE x_id = %s OR handle = %s ORDER BY x_id IS NULL, id""",
        [x_id, handle or None],
    )
    if removed := [row for row in found if row[3]]:
        return removed[0][0], True  # Under another id or handle, it is still that author.
    by_id = [row for row in found if x_id is not None and row[1] == x_id]
    by_handle = [row for row in found if x_id is None or row[1] is None]
    if not by_id and not by_handle:
        added = sql.rows(
            """INSERT INTO accounts_account (x_id, handle) VALUES (%s, %s)
               ON CONFLICT DO NOTHING RETURNING id""",
            [x_id, handle],
        )
        return (added[0][0], False) if added else account_for(x_id, handle)
    key, known_id, known_handle, _ = (by_id or by_handle)[0]
    if (known_id is None and x_id is not None) or (handle and not known_handle):
        Account.objects.filter(pk=key).update(x_id=x_id, handle=handle)
    return key, False


def profile_changed(member_id: int) -> None:
    changes_record(Change.Kind.PROFILE, [member_id])
    list_request(member_id)


@transaction.atomic
def member_link_x(member: Member, x_id: int | None, handle: str, *, proved: bool = False) -> None:
    """Set the member's own X account; with neither id nor handle, clear it."""
    current = Member.objects.select_for_update(no_key=True).get(pk=member.pk)
    list_request(member.pk)  # Takes the member's lock before any account's, as votes do.
    account_id, _ = account_for(x_id, handle) or (None, False)
    if current.x_proved and not proved:
        if account_id != current.x_account_id:
            raise ProfileError("This member's X account was proved by signing in with X.")
        return
    member.x_account_id, member.x_proved = account_id, proved and account_id is not None
    member.save(update_fields=["x_account", "x_proved"])
    rivals = Member.objects.filter(x_account__in={account_id, current.x_account_id} - {None})
    changes_record(Change.Kind.PROFILE, {member.pk, *rivals.values_list("pk", flat=True)})


@transaction.atomic
def follows_set(member: Member, handles: Mapping[int, str], *, replace: bool) -> int:
    """Follow these X ids, each with its handle or "". Returns how many the member now follows."""
    profile_changed(member.pk)
    wanted = _accounts_for(handles)
    held = set(member.follows.values_list("followed", flat=True))
    total = len(wanted if replace else wanted | held)
    if total > MAX_FOLLOWS:
        raise ProfileError(f"A member may follow up to {MAX_FOLLOWS:,} accounts.")
    if replace:
        for batch in sql.batches(sorted(held - wanted)):
            member.follows.filter(followed__in=batch).delete()
    added = [(member.pk, account) for account in sorted(wanted - held)]
    sql.insert(Following, "member_id, followed_id", added, "DO NOTHING")
    return total


def _accounts_for(handles: Mapping[int, str]) -> set[int]:
    """`account_for`, for thousands at once."""
    keys: set[int] = set()
    for ids in sql.batches(sorted(handles)):
        id_of = {handles[x_id].lower(): x_id for x_id in ids if handles[x_id]}
        lacking_id = Account.objects.filter(x_id=None, handle__in=id_of)
        for handle in lacking_id.values_list("handle", flat=True):
            account_for(id_of[handle], handle)
        sql.insert(
            Account,
            "x_id, handle",
            [(x_id, handles[x_id].lower()) for x_id in ids],
            "(x_id) DO UPDATE SET handle = excluded.handle WHERE old.handle = ''",
        )
        keys.update(Account.objects.filter(x_id__in=ids).values_list("pk", flat=True))
    return keys
