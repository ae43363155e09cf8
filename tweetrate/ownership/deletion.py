"""Deleting a member, and all that only they brought."""

from collections.abc import Collection, Iterable, Sequence

from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone

from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Account, Following, Member
from tweetrate.base import sql
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.feed.models import Seen
from tweetrate.moderation.models import Report
from tweetrate.ownership.models import Departure, Import
from tweetrate.ownership.steps import step
from tweetrate.ratings.claims import tweets_settle
from tweetrate.ratings.likes import likes_recount, tweets_lock
from tweetrate.ratings.models import Claim, Embed, Rating, Tweet, Visibility

ROWS_A_STEP = 2000
# The tables that give a tweet a reason to be here, each with its column for the member.
_BRINGERS: dict[type[models.Model], str] = {
    Rating: "member_id",
    Claim: "member_id",
    Report: "sender_id",
}


class LastSuperuser(Exception):
    def __init__(self) -> None:
        super().__init__("The last superuser cannot be deleted. Make somebody else one first.")


def member_delete(member: Member) -> None:
    """The member is shut out and counts for nothing from the first step. Raises LastSuperuser."""
    with transaction.atomic():
        rivals = Member.objects.filter(Q(is_superuser=True, is_active=True) | Q(pk=member.pk))
        locked = rivals.select_for_update(no_key=True).order_by("pk")
        if [one.pk for one in locked if one.is_superuser and one.is_active] == [member.pk]:
            raise LastSuperuser
        if not Member.objects.filter(pk=member.pk).update(
            is_active=False, suspended_at=timezone.now()
        ):
            return
        list_request(member.pk)  # Waits for a vote that is being stored.
        Departure.objects.get_or_create(member_id=member.pk)
        changes_record(Change.Kind.MEMBER, [member.pk])
    departure_finish(member.pk)


def departure_finish(member_id: int) -> None:
    Import.objects.filter(member=member_id).delete()
    for table, column in _BRINGERS.items():
        held = table._default_manager.filter(**{column: member_id}).order_by("tweet_id")
        while tweet_ids := list(held.values_list("tweet_id", flat=True)[:ROWS_A_STEP]):
            with step():
                _tweets_leave(member_id, tweet_ids)
    follows = Following.objects.filter(member=member_id)
    while followed := list(follows.values_list("followed", flat=True)[:ROWS_A_STEP]):
        with step():
            follows.filter(followed__in=followed).delete()
            _accounts_prune(followed)
    with transaction.atomic():
        if member := Member.objects.select_for_update().filter(pk=member_id).first():
            rivals = Member.objects.filter(x_account__in={member.x_account_id} - {None})
            changes_record(Change.Kind.PROFILE, rivals.values_list("pk", flat=True))
            member.delete()
            _accounts_prune([member.x_account_id])
            # Again, for rows that a worker wrote meanwhile from what it held in memory.
            changes_record(Change.Kind.MEMBER, [member_id])


def _tweets_leave(member_id: int, tweet_ids: list[int]) -> None:
    tweets_lock(tweet_ids)
    theirs, params = f"= %s AND tweet_id IN ({sql.listed(tweet_ids)})", [member_id]
    ratings = sql.rows(
        f"DELETE FROM ratings_rating WHERE member_id {theirs} RETURNING tweet_id, reach", params
    )
    claims = sql.rows(
        f"""DELETE FROM ratings_claim WHERE member_id {theirs}
            RETURNING tweet_id, visibility, author_id, retweeter_id""",
        params,
    )
    sql.execute(f"DELETE FROM moderation_report WHERE sender_id {theirs}", params)
    gone, authors = _tweets_prune(tweet_ids)
    likes_recount({key for key, reach in ratings if reach == Rating.Reach.SHARED} - gone)
    # Of a private claim, only the author ever reaches the tweet.
    tweets_settle({key for key, label, by, _ in claims if by or label != Visibility.UNKNOWN} - gone)
    _accounts_prune([*authors, *(account for claim in claims for account in claim[2:])])


def _tweets_prune(tweet_ids: Sequence[int]) -> tuple[set[int], list[int | None]]:
    """Delete those that nobody else brought. Returns them, and the accounts that they named.

    One that staff removed or settled stays as a bare link, so that their decision holds.
    """
    (found,) = sql.columns(
        f"""SELECT id FROM ratings_tweet kept WHERE id IN ({sql.listed(tweet_ids)})
            AND NOT imported AND removed_at IS NULL AND NOT verdict_by_staff
            AND {_unnamed(Tweet, but=[Seen, Embed])}"""
    )
    gone, accounts = found.tolist(), []
    chosen = f"IN ({sql.listed(gone)})"
    sql.execute(f"DELETE FROM feed_seen WHERE tweet_id {chosen}")
    for rows in ("ratings_embed WHERE tweet_id", "ratings_tweet WHERE id"):
        accounts += sql.rows(f"DELETE FROM {rows} {chosen} RETURNING author_id")
    return set(gone), [author for (author,) in accounts]


def _accounts_prune(keys: Iterable[int | None]) -> None:
    if not (chosen := sorted({key for key in keys if key})):
        return
    # Votes lock accounts before tweets, so waiting here could deadlock. A locked one is in use.
    lock = sql.for_update() and "FOR UPDATE SKIP LOCKED"
    sql.execute(
        f"""DELETE FROM accounts_account WHERE id IN (
                SELECT id FROM accounts_account kept WHERE id IN ({sql.listed(chosen)})
                AND removed_at IS NULL AND {_unnamed(Account)} {lock})"""
    )


def _unnamed(model: type[models.Model], but: Collection[type[models.Model]] = ()) -> str:
    """The condition that no other table refers to the row `kept`."""
    return " AND ".join(
        f"""NOT EXISTS (SELECT 1 FROM {relation.field.model._meta.db_table}
                        WHERE {relation.field.column} = kept.id)"""
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.field.model not in but
    )
