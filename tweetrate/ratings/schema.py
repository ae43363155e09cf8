"""The shapes of the votes API, for OpenAPI. `api.py` checks votes one by one, without these."""

from rest_framework import serializers as s

from tweetrate.ratings.details import MAX_TEXT
from tweetrate.ratings.models import Rating, Visibility

MAX_VOTES_A_REQUEST = 500


def _strings() -> s.ListField:
    return s.ListField(child=s.CharField(), required=False)


def _likes(**options: bool) -> s.IntegerField:
    return s.IntegerField(allow_null=True, help_text="Null under three.", **options)  # type: ignore[arg-type]


class TweetDetails(s.Serializer):
    visibility = s.ChoiceField(Visibility.values, default="unknown")
    text = s.CharField(max_length=MAX_TEXT, required=False)
    posted_at = s.DateTimeField(required=False)
    author_id = s.CharField(required=False)
    author_handle = s.CharField(required=False)
    author_name = s.CharField(required=False)
    retweeter_id = s.CharField(required=False)
    retweeter_handle = s.CharField(required=False)
    retweet_count = s.IntegerField(required=False)
    quoted_id = s.CharField(required=False)
    hashtags = _strings()
    links = _strings()
    pictures = _strings()


class Vote(s.Serializer):
    tweet_id = s.CharField()
    value = s.ChoiceField(Rating.Value.values, help_text="1 likes, -1 dislikes, 0 withdraws.")
    voted_at = s.DateTimeField(required=False)
    tweet = TweetDetails(required=False)


class Votes(s.Serializer):
    votes = s.ListField(child=Vote(), max_length=MAX_VOTES_A_REQUEST)
    sent_at = s.DateTimeField(required=False, help_text="The client's clock, which is corrected.")


class VoteResult(s.Serializer):
    tweet_id = s.CharField(allow_null=True)
    status = s.ChoiceField(["stored", "superseded", "rejected"])
    value = s.IntegerField(required=False, help_text="The vote that now stands.")
    voted_at = s.DateTimeField(required=False)
    likes = _likes(required=False)
    errors = s.DictField(child=s.CharField(), required=False, help_text="Why it was rejected.")  # type: ignore[assignment]
    dropped = s.DictField(child=s.CharField(), required=False, help_text="Details not kept.")


class VoteResults(s.Serializer):
    results = VoteResult(many=True)


class OwnVote(s.Serializer):
    tweet_id = s.CharField()
    value = s.IntegerField()
    voted_at = s.DateTimeField()
    likes = _likes()


class OwnVotes(s.Serializer):
    results = OwnVote(many=True)
    next = s.URLField(allow_null=True)
    cursor = s.CharField(help_text="On the last page: the `since` for the next call.")
