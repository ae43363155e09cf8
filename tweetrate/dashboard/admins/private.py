"""Votes, claims, follows, neighbours and scored lists."""

from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from tweetrate.accounts.models import Following
from tweetrate.dashboard.columns import column, excerpt, link_column, time_column
from tweetrate.dashboard.diagnosis import diagnose, neighbors_of
from tweetrate.dashboard.filters import choice, field_choice, lately
from tweetrate.dashboard.lists import PrivateAdmin
from tweetrate.feed.models import Neighborhood, Score
from tweetrate.feed.packing import neighbors_unpack, ranking_unpack
from tweetrate.ratings.models import Claim, Rating, Visibility

_FILLED = choice("length", filled=("Not empty", ~Q(entries=b"")), empty=("Empty", Q(entries=b"")))


@admin.register(Rating)
class RatingAdmin(PrivateAdmin):
    list_display = ("id", "voter", "value", "about", "summary", "voted")
    fields = ("voter", "about", "summary", "value", "reach", "voted", "stored", "tick")
    list_select_related = ("member", "tweet")
    list_filter = (
        field_choice("value", Rating.Value),
        field_choice("reach", Rating.Reach),
        lately("voted", "voted_us"),
    )
    search_by = {"member": "member", "tweet": "tweet"}

    voter = link_column("member", "member")
    about = link_column("tweet", "tweet")
    summary = column("text", lambda rating: excerpt(rating.tweet.text, 80))
    voted = time_column("voted", "voted_us")
    stored = time_column("stored", "stored_us")


@admin.register(Claim)
class ClaimAdmin(PrivateAdmin):
    list_display = ("id", "sender", "about", "summary", "visibility", "sent")
    fields = (
        "sender",
        "about",
        "sent",
        "visibility",
        "by",
        "author_name",
        "text",
        "hashtags",
        "links",
        "pictures",
        "quoted_id",
        "retweeted_by",
        "retweet_count",
    )
    list_select_related = ("member", "tweet")
    list_filter = (field_choice("visibility", Visibility), lately("sent", "sent_us"))
    search_by = {"member": "member", "tweet": "tweet", "account": "author"}
    search_in, search_words = ("text",), "words of the text"

    sender = link_column("member", "member")
    about = link_column("tweet", "tweet")
    by = link_column("author", "author")
    retweeted_by = link_column("retweeter", "retweeter")
    summary = column("text", lambda claim: excerpt(claim.text))
    sent = time_column("sent", "sent_us")


@admin.register(Following)
class FollowingAdmin(PrivateAdmin):
    list_display = ("id", "follower", "account", "x_id")
    fields = ("follower", "account", "x_id")
    list_select_related = ("member", "followed")
    list_filter = (
        choice(
            "account",
            named=("Handle known", ~Q(followed__handle="")),
            removed=("Removed", Q(followed__removed_at__isnull=False)),
        ),
    )
    search_by = {"member": "member", "account": "followed"}

    follower = link_column("member", "member")
    account = link_column("follows", "followed")
    x_id = column("X id", lambda following: following.followed.x_id)


@admin.register(Neighborhood)
class NeighborhoodAdmin(PrivateAdmin):
    list_display = ("name", "size", "closest", "tick")
    fields = ("owner", "size", "tick")
    list_select_related = ("member",)
    list_filter = (_FILLED,)
    search_by = {"member": "pk"}

    name = column("member", lambda row: row.member.username)
    owner = link_column("member", "member")
    size = column("neighbours", lambda row: len(neighbors_unpack(row.entries)))

    @admin.display(description="highest similarity")
    def closest(self, row: Neighborhood) -> str | None:
        similarities = neighbors_unpack(row.entries)["similarity"]
        return f"{similarities[0]:.3f}" if len(similarities) else None

    def row_context(self, request: HttpRequest, row: Neighborhood) -> dict[str, Any]:
        return {"neighbors": neighbors_of(row.pk)}


@admin.register(Score)
class ScoreAdmin(PrivateAdmin):
    list_display = ("name", "size", "personal", "computed", "tick")
    fields = ("owner", "size", "personal", "computed", "tick")
    list_select_related = ("member",)
    list_filter = (
        choice("personal", yes=("Yes", Q(personal=True)), no=("No", Q(personal=False))),
        lately("computed", "computed_us"),
    )
    search_by = {"member": "pk"}

    name = column("member", lambda row: row.member.username)
    owner = link_column("member", "member")
    size = column("tweets", lambda row: len(ranking_unpack(row.entries)))
    computed = time_column("computed", "computed_us")

    def row_context(self, request: HttpRequest, row: Score) -> dict[str, Any]:
        return {"feed": diagnose(row.member)}
