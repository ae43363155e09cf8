from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tweetrate.accounts.sessions import member_of
from tweetrate.base.api import IdField
from tweetrate.base.web import absolute_url
from tweetrate.feed.models import TermKind
from tweetrate.feed.reading import BadCursor, feed_page, seen_record
from tweetrate.feed.selectors import Card
from tweetrate.feed.taste import profile_of


class ShownTweet(s.Serializer):
    id = s.CharField()
    url = s.URLField()
    text = s.CharField(allow_blank=True, help_text="Empty where only the link may be shown.")
    author_handle = s.CharField(allow_blank=True)
    author_name = s.CharField(allow_blank=True)
    posted_at = s.DateTimeField(allow_null=True)
    hashtags = s.ListField(child=s.CharField())
    links = s.ListField(child=s.URLField())
    pictures = s.ListField(child=s.URLField())
    quoted_id = s.CharField(allow_null=True)
    likes = s.IntegerField(allow_null=True, help_text="Null under three.")


class FeedEntry(s.Serializer):
    tweet = ShownTweet()
    reason = s.CharField()


class Feed(s.Serializer):
    results = FeedEntry(many=True)
    next = s.URLField(allow_null=True)
    personal = s.BooleanField(help_text="False while the list is only what the community likes.")
    updating = s.BooleanField(help_text="A newer list is on its way.")


class SeenTweets(s.Serializer):
    tweet_ids = s.ListField(child=IdField(), max_length=500)


class MutedTerm(s.Serializer):
    kind = s.ChoiceField(TermKind.values)
    text = s.CharField(help_text="Bare and in lower case: a handle has no @, a hashtag no #.")


class TasteTerm(MutedTerm):
    weight = s.FloatField(help_text="Summed over a tweet: 1 is a likely like, -1 a dislike.")


class TasteAndMutes(s.Serializer):
    terms = TasteTerm(many=True)
    mutes = MutedTerm(many=True)


def _tweet_json(card: Card) -> dict[str, Any]:
    """A ShownTweet. The serializer would take longer than all the rest of the request."""
    return {
        "id": str(card.id),
        "url": card.url,
        "text": card.text,
        "author_handle": card.author_handle,
        "author_name": card.author_name,
        "posted_at": card.posted_at,
        "hashtags": card.hashtags,
        "links": card.links,
        "pictures": card.pictures,
        "quoted_id": None if card.quoted_id is None else str(card.quoted_id),
        "likes": card.likes,
    }


class FeedView(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("cursor", str, description="As given in `next`.")],
        responses=Feed,
    )
    def get(self, request: Request) -> Response:
        """The member's feed, 20 a page. Fetching marks nothing as shown."""
        try:
            page = feed_page(member_of(request).pk, request.query_params.get("cursor"))
        except BadCursor as error:
            raise s.ValidationError({"cursor": str(error)}) from None
        results = [{"tweet": _tweet_json(card), "reason": card.reason} for card in page.cards]
        more = page.cursor and absolute_url(request, f"{request.path}?cursor={page.cursor}")
        return Response(
            {
                "results": results,
                "next": more,
                "personal": page.personal,
                "updating": page.updating,
            },
            headers={"Cache-Control": "private, no-store"},
        )


class SeenView(APIView):
    @extend_schema(request=SeenTweets, responses={204: None})
    def post(self, request: Request) -> Response:
        """Note tweets that were on screen. The feed leaves them out from now on."""
        serializer = SeenTweets(data=request.data)
        serializer.is_valid(raise_exception=True)
        seen_record(member_of(request).pk, set(serializer.validated_data["tweet_ids"]))
        return Response(status=204)


class TasteView(APIView):
    @extend_schema(responses=TasteAndMutes)
    def get(self, request: Request) -> Response:
        """The member's taste terms, strongest first, and their mutes."""
        profile = profile_of(member_of(request).pk)
        terms = [{**term._asdict(), "weight": weight} for term, weight in profile.weights.items()]
        return Response(
            {"terms": terms, "mutes": [term._asdict() for term in profile.mutes]},
            headers={"Cache-Control": "private, no-store"},
        )
