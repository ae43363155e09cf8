import re
from collections.abc import Callable
from typing import Any, cast

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import Throttled, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tweetrate.accounts.models import Activity
from tweetrate.accounts.sessions import member_of
from tweetrate.base.api import TooLarge
from tweetrate.base.clock import SECOND, format_us, now_us, parse_us
from tweetrate.base.values import parse_id
from tweetrate.base.web import absolute_url
from tweetrate.ratings import schema
from tweetrate.ratings.details import details_parse
from tweetrate.ratings.models import Rating, likes_shown
from tweetrate.ratings.votes import Outcome, TooManyVotes, Vote, votes_store

PAGE_SIZE = 1000
# A smaller difference is the network's delay, not a wrong clock.
_CLOCK_TOLERANCE_US = 2 * SECOND
_CURSOR = re.compile(r"([0-9]{1,18})-([0-9]{1,18})")


class VotesView(APIView):
    @extend_schema(request=schema.Votes, responses=schema.VoteResults)
    def post(self, request: Request) -> Response:
        """Cast, change or withdraw votes. Answers after the commit, and is safe to repeat."""
        body = cast(dict[str, Any], request.data)  # The parser takes nothing else.
        sent = body.get("votes")
        if not isinstance(sent, list):
            raise ValidationError({"votes": "Expected a list of votes."})
        if len(sent) > schema.MAX_VOTES_A_REQUEST:
            raise TooLarge(f"A request may hold up to {schema.MAX_VOTES_A_REQUEST} votes.")
        skew_us = _clock_skew_us(body.get("sent_at"))
        parsed = [_vote_parse(one, skew_us) for one in sent]
        votes = [vote for vote in parsed if isinstance(vote, Vote)]
        try:
            outcomes = iter(votes_store(member_of(request).pk, votes))
        except TooManyVotes as error:
            raise Throttled(error.wait_seconds, str(error)) from None
        results = [_result(one, next(outcomes)) if isinstance(one, Vote) else one for one in parsed]
        return Response({"results": results})

    @extend_schema(
        parameters=[OpenApiParameter("since", str, description="An earlier answer's `cursor`.")],
        responses=schema.OwnVotes,
    )
    def get(self, request: Request) -> Response:
        """The member's standing votes or, with `since`, the changes, withdrawals included."""
        member_id = member_of(request).pk
        after, began = _cursor_parse(member_id, request.query_params.get("since"))
        found = list(
            Rating.objects.filter(member=member_id, stored_us__gt=after)
            # The client never saw a vote that was withdrawn before its first page.
            .exclude(value=0, stored_us__lte=began)
            .order_by("stored_us")
            .values_list("stored_us", "tweet", "value", "voted_us", "tweet__likes")[: PAGE_SIZE + 1]
        )
        page = found[:PAGE_SIZE]
        cursor = f"{page[-1][0] if page else after}-{began}"
        more = absolute_url(request, f"{request.path}?since={cursor}")
        return Response(
            {
                "results": [_vote_json(*row[1:]) for row in page],
                "next": more if len(found) > PAGE_SIZE else None,
                "cursor": cursor,
            }
        )


def _cursor_parse(member_id: int, since: str | None) -> tuple[int, int]:
    if not since:
        latest = Activity.objects.filter(pk=member_id).values_list("last_stored_us", flat=True)
        return 0, latest.first() or 0
    if not (match := _CURSOR.fullmatch(since)):
        raise ValidationError({"since": "Expected the cursor of an earlier answer."})
    return int(match[1]), int(match[2])


def _clock_skew_us(sent_at: object) -> int:
    try:
        skew_us = 0 if sent_at is None else now_us() - parse_us(sent_at)
    except ValueError as error:
        raise ValidationError({"sent_at": str(error)}) from None
    return skew_us if abs(skew_us) > _CLOCK_TOLERANCE_US else 0


def _vote_parse(sent: object, skew_us: int) -> Vote | dict[str, Any]:
    """The vote, or the result that rejects it."""
    if not isinstance(sent, dict):
        return {"tweet_id": None, "status": "rejected", "errors": {"vote": "Expected an object."}}
    errors: dict[str, str] = {}

    def take(name: str, parse: Callable[[Any], int]) -> int:
        try:
            return parse(sent.get(name))
        except ValueError as error:
            errors[name] = str(error)
            return 0

    tweet = sent.get("tweet")
    vote = Vote(
        take("tweet_id", parse_id),
        take("value", _value),
        take("voted_at", lambda at: now_us() if at is None else max(parse_us(at) + skew_us, 0)),
        details_parse(tweet) if tweet and isinstance(tweet, dict) else None,
    )
    if errors:
        tweet_id = None if "tweet_id" in errors else str(vote.tweet_id)
        return {"tweet_id": tweet_id, "status": "rejected", "errors": errors}
    return vote


def _value(value: object) -> int:
    if type(value) is not int or value not in (1, -1, 0):
        raise ValueError("Expected 1 (like), -1 (dislike) or 0 (withdraw).")
    return value


def _result(vote: Vote, outcome: Outcome) -> dict[str, Any]:
    standing = outcome.standing
    result = _vote_json(vote.tweet_id, standing.value, standing.voted_us, outcome.likes)
    result["status"] = "stored" if outcome.stored else "superseded"
    if vote.details and vote.details.dropped:
        result["dropped"] = vote.details.dropped
    return result


def _vote_json(tweet_id: int, value: int, voted_us: int, likes: int) -> dict[str, Any]:
    return {
        "tweet_id": str(tweet_id),
        "value": value,
        "voted_at": format_us(voted_us),
        "likes": likes_shown(likes),
    }
