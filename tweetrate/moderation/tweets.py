"""What staff can do to a tweet or an author. The selector reads these marks on every request."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from tweetrate.accounts.models import Account, Member
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.models import Report
from tweetrate.moderation.reports import reports_close
from tweetrate.ratings.claims import tweets_settle, verdict_set
from tweetrate.ratings.models import Tweet


@transaction.atomic
def tweet_remove(tweet: Tweet, by: Member) -> None:
    Tweet.objects.filter(pk=tweet.pk).update(removed_at=timezone.now())
    reports_close(Q(tweet=tweet), Report.Outcome.TWEET_REMOVED, by)
    log_record(by, Action.REMOVE, f"tweet {tweet}")


@transaction.atomic
def tweet_restore(tweet: Tweet, by: Member) -> None:
    Tweet.objects.filter(pk=tweet.pk).update(removed_at=None)
    tweets_settle([tweet.pk])
    log_record(by, Action.RESTORE, f"tweet {tweet}")


@transaction.atomic
def tweet_settle(tweet: Tweet, by: Member, verdict: Tweet.Verdict) -> None:
    """Overrule the members who have so far called the tweet protected, or public."""
    verdict_set([tweet.pk], verdict)
    log_record(by, Action.SETTLE, f"tweet {tweet} as {verdict.label}")


@transaction.atomic
def author_remove(account: Account, by: Member) -> None:
    keys = _namesakes(account)
    Account.objects.filter(pk__in=keys).update(removed_at=timezone.now())
    reports_close(Q(tweet__author__in=keys), Report.Outcome.AUTHOR_REMOVED, by)
    log_record(by, Action.REMOVE, f"author {account}")


@transaction.atomic
def author_restore(account: Account, by: Member) -> None:
    Account.objects.filter(pk__in=_namesakes(account)).update(removed_at=None)
    log_record(by, Action.RESTORE, f"author {account}")


def _namesakes(account: Account) -> list[int]:
    """An X id has one row, but a handle may have come with no id, or with several."""
    if not account.handle:
        return [account.pk]
    return list(Account.objects.filter(handle=account.handle).values_list("pk", flat=True))
