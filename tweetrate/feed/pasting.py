"""Voting on a tweet by its address, for devices without the extension."""

import re

from tweetrate.base.clock import now_us
from tweetrate.base.values import MAX_ID
from tweetrate.ratings.details import Details
from tweetrate.ratings.votes import Vote, votes_store

# After X's own come the preview sites through which people share tweets in chats.
X_HOST = r"(?:(?:www|mobile|m)\.)?(?:x|twitter|fxtwitter|vxtwitter|fixupx|fixvx)\.com"
_STATUS = re.compile(
    rf"(?:https?://|(?<![\w./@-])){X_HOST}/(?:#!/)?(?:i/web|i|@?(?P<handle>\w{{1,20}}))"
    r"/status(?:es)?/(?P<id>[0-9]{1,19})(?!\w)",
    re.IGNORECASE | re.ASCII,
)


def tweets_named(text: str) -> dict[int, str]:
    """The id of each tweet whose address is in the text, with the handle there or ""."""
    found = {int(match["id"]): match["handle"] or "" for match in _STATUS.finditer(text)}
    return {tweet_id: handle for tweet_id, handle in found.items() if tweet_id <= MAX_ID}


def pasted_vote(member_id: int, tweets: dict[int, str], value: int) -> None:
    """Raises TooManyVotes. X takes any handle in an address, so this one is only a claim."""
    now = now_us()
    votes = [Vote(key, value, now, Details(author_handle=by)) for key, by in tweets.items()]
    votes_store(member_id, votes)
