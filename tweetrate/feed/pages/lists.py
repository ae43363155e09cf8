from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from tweetrate.accounts.models import Member
from tweetrate.accounts.sessions import member_of
from tweetrate.feed.history import Position, seen_page
from tweetrate.feed.models import CommunityList
from tweetrate.feed.reading import BadCursor, feed_page
from tweetrate.feed.top import top_stories


@require_safe
def feed(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    try:
        page = feed_page(member.pk, request.GET.get("cursor"))
    except BadCursor:
        return redirect("feed")
    # The template calls these only for a page that has to explain itself.
    others = Member.objects.filter(is_active=True).exclude(pk=member.pk)
    facts = {"has_company": others.exists, "has_seen": member.seen.exists}
    return render(request, "feed/feed.html", {"page": page, **facts})


@require_safe
def top(request: HttpRequest) -> HttpResponse:
    week = request.GET.get("period") == "week"
    period = CommunityList.Name.WEEK if week else CommunityList.Name.DAY
    stories = top_stories(member_of(request).pk, period)
    context = {
        "week": week,
        "ranked": [story for story in stories if story.likes],
        "unranked": [story for story in stories if not story.likes],
    }
    return render(request, "feed/top.html", context)


@require_safe
def seen(request: HttpRequest) -> HttpResponse:
    page = seen_page(member_of(request).pk, Position.parse(request.GET.get("after", "")))
    return render(request, "feed/seen.html", {"page": page})
