"""The report queue, the log, and the runs of the ranking model."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from tweetrate.accounts.sessions import member_of
from tweetrate.base.clock import to_us
from tweetrate.dashboard.admins.tweets import REMOVE_AUTHOR, REMOVE_TWEET, on_tweet, standing_of
from tweetrate.dashboard.columns import column, excerpt, link_column, list_url, row_link, time_text
from tweetrate.dashboard.deeds import Deed
from tweetrate.dashboard.filters import choice, field_choice
from tweetrate.dashboard.lists import ListAdmin, sees_private
from tweetrate.dashboard.paging import Walk
from tweetrate.feed.models import RankingModel
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.models import LogEntry, Report
from tweetrate.moderation.reports import report_dismiss
from tweetrate.moderation.rights import MODERATE_TWEETS

_OPEN = Q(outcome=Report.Outcome.OPEN)


@admin.register(Report)
class ReportAdmin(ListAdmin):
    list_display = ("name", "summary", "by", "reason", "note", "outcome", "sent")
    list_select_related = ("tweet__author",)
    list_filter = (
        choice("state", open=("Open", _OPEN), closed=("Closed", ~_OPEN)),
        field_choice("reason", Report.Reason),
    )
    search_by = {"tweet": "tweet", "account": "tweet__author", "member": "sender"}
    search_in, search_words = ("note",), "words of the note"
    fields = (
        "reason",
        "note",
        "sent",
        "about",
        "by",
        "text",
        "standing",
        "outcome",
        "closed_at",
        "closer",
    )
    deeds = [
        REMOVE_TWEET.through("tweet"),
        REMOVE_AUTHOR.through("author").through("tweet"),
        Deed(
            "dismiss",
            "Dismiss",
            "The report closes, and the tweet stays.",
            [MODERATE_TWEETS],
            fits=lambda report, by: report.outcome == Report.Outcome.OPEN,
            run=report_dismiss,
        ),
    ]

    name = column("report", lambda report: f"#{report.pk}")
    sent = column("sent (UTC)", lambda report: time_text(to_us(report.created_at)))
    about = link_column("tweet", "tweet")
    by = link_column("author", "tweet.author")
    summary = column("text", lambda report: excerpt(report.tweet.text))
    text = column("text", lambda report: report.tweet.text or "No text is known to be public.")
    standing = column("tweet's standing", lambda report: standing_of(report.tweet))
    closer = link_column("closed by", "closed_by")
    sent_by = link_column("sent by", "sender")

    def done_url(self) -> str:
        return list_url(Report, state="open")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.fields, "sent_by"] if sees_private(request) else self.fields

    def search_kinds(self, request: HttpRequest) -> Sequence[str]:
        return [kind for kind in self.search_by if kind != "member" or sees_private(request)]

    def list_look(self, walk: Walk) -> str:
        return "list of reports by their sender" if "member" in walk.search.keys else ""

    def row_context(self, request: HttpRequest, row: Report) -> dict[str, Any]:
        if sees_private(request):
            # With no member: reading the log must not give the answer a second time.
            log_record(member_of(request), Action.LOOK, f"sender of {row}")
        others = list_url(Report, q=f"tweet:{row.tweet_id}")
        return {"links": [*on_tweet(row.tweet), ("All reports on this tweet", others)]}


@admin.register(LogEntry)
class LogAdmin(ListAdmin):
    list_display = fields = ("time", "staff", "action", "subject", "about")
    list_select_related = ("actor", "member")
    list_filter = (field_choice("action", LogEntry.Action),)
    search_by = {"member": "member"}
    search_in, search_words = ("subject", "actor__username"), "subject or staff member"

    time = column("time (UTC)", lambda entry: time_text(to_us(entry.at)))
    staff = column("staff", lambda entry: row_link(entry.actor) or "a deleted member")
    about = link_column("member", "member")

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        """Where somebody looked, and then looked next, hints at what they saw."""
        entries = super().get_queryset(request)
        return entries if sees_private(request) else entries.exclude(action=Action.LOOK)


@admin.register(RankingModel)
class RankingModelAdmin(ListAdmin):
    list_display = fields = (
        "learned_at",
        "votes",
        "adopted",
        "score",
        "current_score",
        "formula_score",
        "seconds",
    )
    list_filter = (choice("adopted", yes=("Yes", Q(adopted=True)), no=("No", Q(adopted=False))),)
