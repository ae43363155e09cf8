"""Asking X's public oEmbed about one tweet."""

import re
from enum import Enum
from html.parser import HTMLParser

import requests
from django.conf import settings

from recommender import terms
from tweetrate.ratings.details import Details, details_parse
from tweetrate.ratings.models import tweet_url

_TIMEOUT_SECONDS = (3, 5)
_NOT_AUTHORIZED = re.compile(r"not authori[sz]ed", re.IGNORECASE)


class Refusal(Enum):
    PROTECTED = "protected"
    MISSING = "missing"


class Unclear(Exception):
    """X answered, but not in a way that can be relied on for this tweet."""


class Unavailable(Exception):
    """The trouble is with X or the way to it, so other tweets would fare no better."""

    def __init__(self, cause: str, wait_seconds: int = 0) -> None:
        super().__init__(cause)
        self.wait_seconds = wait_seconds


def oembed_ask(session: requests.Session, tweet_id: int) -> Details | Refusal:
    try:
        response = session.get(
            settings.OEMBED_URL,
            params={"url": tweet_url(tweet_id), "omit_script": "1"},
            headers={"User-Agent": "TweetRate"},
            timeout=_TIMEOUT_SECONDS,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        raise Unavailable(type(error).__name__) from None
    status = response.status_code
    if status == 404:
        return Refusal.MISSING
    try:
        body = response.json()
    except ValueError:
        body = None
    if isinstance(body, dict):
        # A firewall says 403 too, but not in these words.
        if status == 403 and _NOT_AUTHORIZED.search(str(body)):
            return Refusal.PROTECTED
        if status == 200:
            return _details_of(body, tweet_id)
    wait = response.headers.get("Retry-After", "")
    raise Unavailable(f"HTTP {status}", int(wait) if re.fullmatch(r"[0-9]{1,9}", wait) else 0)


def _details_of(body: dict[str, object], tweet_id: int) -> Details:
    # For a retweet's id, X answers with the original.
    if "url" in body and not re.search(rf"/{tweet_id}\b", str(body["url"])):
        raise Unclear
    paragraph = _Paragraph()
    paragraph.feed(str(body.get("html")))
    text = "".join(paragraph.parts)
    details = details_parse(
        {
            "visibility": "public",
            "text": text,
            "author_handle": str(body.get("author_url") or "").rstrip("/").rpartition("/")[2],
            "author_name": body.get("author_name"),
            "hashtags": [term for term in terms.extract(text) if term.startswith("#")],
        }
    )
    if not (paragraph.closed and details.text and details.author_handle):
        raise Unclear
    return details


class _Paragraph(HTMLParser):
    """The text of the first <p>, which holds the tweet."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.opened = self.closed = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.opened |= tag == "p"
        if tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        self.closed |= tag == "p"

    def handle_data(self, data: str) -> None:
        if self.opened and not self.closed:
            self.parts.append(data)
