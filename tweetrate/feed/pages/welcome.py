from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tweetrate.accounts.sessions import member_of
from tweetrate.feed.reading import feed_page
from tweetrate.ratings.models import Rating

FIRST_VOTES = 20
_TWEETS_OFFERED = 6


@require_safe
def welcome(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    votes = member.ratings.exclude(value=0)
    context = {
        "connected": member.tokens.exclude(version="").exists(),
        "imported": votes.filter(reach=Rating.Reach.ARCHIVE).exists(),
        "votes": votes[:FIRST_VOTES].count(),
        "goal": FIRST_VOTES,
        "cards": feed_page(member.pk, size=_TWEETS_OFFERED).cards,
    }
    return render(request, "feed/welcome.html", context)
