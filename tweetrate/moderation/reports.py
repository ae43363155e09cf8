"""The queue of members' reports."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from tweetrate.accounts.models import Member
from tweetrate.base import sql
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.models import Report
from tweetrate.moderation.rights import Refused
from tweetrate.ratings.models import Tweet, posted_us_of

MAX_REPORTS_A_DAY = 20


@transaction.atomic
def report_send(sender: Member, tweet_id: int, reason: str, note: str) -> None:
    """A member's second report on a tweet replaces their first, and opens it again.

    Any id is taken: refusing an unknown one would tell which tweets somebody has voted on.
    """
    Member.objects.select_for_update(no_key=True).get(pk=sender.pk)
    now = timezone.now()
    today = sender.reports.filter(created_at__range=(now - timedelta(days=1), now))
    if today.exclude(tweet=tweet_id).count() >= MAX_REPORTS_A_DAY:
        raise Refused(f"You may report up to {MAX_REPORTS_A_DAY} tweets in 24 hours.")
    sql.insert(Tweet, "id, posted_us", [(tweet_id, posted_us_of(tweet_id))], "DO NOTHING")
    sender.reports.filter(tweet=tweet_id).delete()
    sender.reports.create(tweet_id=tweet_id, reason=reason, note=note)


@transaction.atomic
def report_dismiss(report: Report, by: Member) -> None:
    reports_close(Q(pk=report.pk), Report.Outcome.DISMISSED, by)
    log_record(by, Action.DISMISS, f"{report} on tweet {report.tweet_id}")


def reports_close(which: Q, outcome: Report.Outcome, by: Member) -> None:
    still_open = Report.objects.filter(which, outcome=Report.Outcome.OPEN)
    still_open.update(outcome=outcome, closed_at=timezone.now(), closed_by=by)
