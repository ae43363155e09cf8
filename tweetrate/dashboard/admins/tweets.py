from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest

from tweetrate.accounts.models import Account, Following
from tweetrate.dashboard.columns import column, excerpt, link_column, list_url, time_column
from tweetrate.dashboard.deeds import Deed
from tweetrate.dashboard.filters import choice, lately
from tweetrate.dashboard.lists import ListAdmin, sees_private
from tweetrate.moderation import tweets
from tweetrate.moderation.models import Report
from tweetrate.moderation.rights import MODERATE_TWEETS
from tweetrate.ratings.models import Claim, Rating, Tweet, Visibility, likes_shown, tweet_url

_deed = partial(Deed, permissions=[MODERATE_TWEETS])
REMOVE_TWEET = _deed(
    "remove",
    "Remove the tweet",
    "It leaves every page and feed at once, and its text is no longer taken. Its reports close.",
    fits=lambda tweet, by: not tweet.removed_at,
    run=tweets.tweet_remove,
)
REMOVE_AUTHOR = _deed(
    "remove-author",
    "Remove the author",
    "All their tweets leave every page and feed at once, and their text is no longer taken. "
    "This covers every account with the same id or handle.",
    fits=lambda account, by: not account.removed_at,
    run=tweets.author_remove,
)
_REMOVED, _PROTECTED = Q(removed_at__isnull=False), Q(visibility=Visibility.PROTECTED)
_SENT_AS_PUBLIC = Q(
    Exists(Claim.objects.filter(tweet=OuterRef("pk"), visibility=Visibility.PUBLIC))
)


def on_tweet(tweet: Tweet) -> list[tuple[str, str]]:
    return [("Open on X", tweet_url(tweet.pk))]


def standing_of(tweet: Tweet) -> str:
    if tweet.removed_at:
        return "removed"
    return "author removed" if tweet.author and tweet.author.removed_at else tweet.visibility


@admin.register(Tweet)
class TweetAdmin(ListAdmin):
    """A Tweet row holds only what every member may see. Anything else is in the claims."""

    list_display = ("id", "summary", "by", "standing", "liked", "posted")
    list_select_related = ("author",)
    list_filter = (
        choice(
            "standing",
            {"removed": _REMOVED, "protected": _PROTECTED, "disputed": _PROTECTED},
            public=("Public", Q(visibility=Visibility.PUBLIC)),
            unknown=("Unknown", Q(visibility=Visibility.UNKNOWN)),
            protected=("Protected", _PROTECTED),
            disputed=("Disputed", _PROTECTED & ~Q(verdict=Tweet.Verdict.HIDDEN) & _SENT_AS_PUBLIC),
            removed=("Removed", _REMOVED),
        ),
        choice(
            "likes", some=("3 or more", Q(likes__gte=3)), many=("100 or more", Q(likes__gte=100))
        ),
        lately("posted", "posted_us"),
    )
    search_by = {"tweet": "pk", "account": "author"}
    search_in, search_words = ("text", "hashtags"), "words of the text"
    fields = (
        "id",
        "posted",
        "by",
        "author_name",
        "text",
        "hashtags",
        "links",
        "pictures",
        "quoted_id",
        "retweeted_by",
        "retweet_count",
        "liked",
        "standing",
        "verdict",
        "judged",
        "removed_at",
    )
    deeds = [
        REMOVE_TWEET,
        _deed(
            "restore",
            "Restore the tweet",
            "Members can see it again, unless its author is removed too.",
            fits=lambda tweet, by: tweet.removed_at,
            run=tweets.tweet_restore,
        ),
        REMOVE_AUTHOR.through("author"),
        _deed(
            "public",
            "Settle as public",
            "Check on X first, signed out. The text that members sent as public is shown again, "
            "until somebody next calls the tweet protected.",
            fits=lambda tweet, by: tweet.visibility == Visibility.PROTECTED,
            run=partial(tweets.tweet_settle, verdict=Tweet.Verdict.PUBLIC),
        ),
        _deed(
            "hidden",
            "Settle as deleted or protected",
            "It is hidden from all but those who voted on it.",
            # This would erase a data set's text, which no claim could bring back.
            fits=lambda tweet, by: tweet.verdict != Tweet.Verdict.HIDDEN and not tweet.imported,
            run=partial(tweets.tweet_settle, verdict=Tweet.Verdict.HIDDEN),
        ),
    ]

    by = link_column("author", "author")
    retweeted_by = link_column("retweeter", "retweeter")
    summary = column("text", lambda tweet: excerpt(tweet.text))
    standing = column("standing", standing_of)
    liked = column("likes", lambda tweet: likes_shown(tweet.likes) or "under 3")
    posted = time_column("posted", "posted_us")
    judged = time_column("verdict given", "verdict_us")

    def row_context(self, request: HttpRequest, row: Tweet) -> dict[str, Any]:
        private = [("Votes", Rating), ("Claims", Claim)] if sees_private(request) else []
        related = [("Reports", Report), *private]
        links = [(label, list_url(model, q=f"tweet:{row}")) for label, model in related]
        return {"links": on_tweet(row) + links}


@admin.register(Account)
class AccountAdmin(ListAdmin):
    list_display = ("name", "x_id", "removed_at")
    fields = ("handle", "x_id", "removed_at")
    list_filter = (choice("standing", {"removed": _REMOVED}, removed=("Removed", _REMOVED)),)
    search_by = {"account": "pk"}
    search_in, search_words = ("handle",), "part of a handle"
    deeds = [
        REMOVE_AUTHOR,
        _deed(
            "restore-author",
            "Restore the author",
            "Members can see their tweets again, but for those that were removed one by one.",
            fits=lambda account, by: account.removed_at,
            run=tweets.author_restore,
        ),
    ]

    name = column("account", str)

    def row_context(self, request: HttpRequest, row: Account) -> dict[str, Any]:
        named = f"@{row.handle}" if row.handle else f"account:{row.x_id}"
        links = [("Open on X", row.url), ("Tweets", list_url(Tweet, q=named))]
        if sees_private(request):
            links.append(("Followers here", list_url(Following, q=named)))
        return {"links": links}
