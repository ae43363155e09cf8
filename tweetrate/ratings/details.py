"""What a client says about a tweet, cleaned. A bad detail is dropped; the vote still counts."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tweetrate.base.clock import now_us, parse_us
from tweetrate.base.values import MAX_ID, parse_handle, parse_id, storable
from tweetrate.ratings.models import Visibility

T = TypeVar("T")

MAX_TEXT = 25_000
_MAX_NAME = 100
_MAX_LISTED = 30
_HASHTAG = re.compile(r"#?([^\s#<>\"']{1,140})")
_LINK = re.compile(r"(https?://[^\s/\\<>\"][^\s<>\"]{0,2000})", re.IGNORECASE)
# Any other host would learn who reads the tweet.
_PICTURE = re.compile(r"(https://pbs\.twimg\.com/[\w./?=&:%-]{1,300})", re.ASCII)


@dataclass(frozen=True)
class Details:
    visibility: str = Visibility.UNKNOWN.value
    text: str = ""
    author_handle: str = ""
    author_name: str = ""
    hashtags: str = ""
    links: str = ""
    pictures: str = ""
    quoted_id: int | None = None
    author_id: int | None = None
    retweeter_id: int | None = None
    retweeter_handle: str = ""
    retweet_count: int | None = None
    posted_us: int | None = None
    dropped: dict[str, str] = field(default_factory=dict)

    @property
    def has_content(self) -> bool:
        return bool(self.text or self.pictures)

    @property
    def shown(self) -> tuple[Any, ...]:
        """All that a reader sees."""
        by = (self.author_handle, self.author_name)
        return (self.text, *by, self.hashtags, self.links, self.pictures, self.quoted_id)

    def without_content(self) -> "Details":
        return Details(
            self.visibility,
            author_handle=self.author_handle,
            author_id=self.author_id,
            dropped=self.dropped,
        )


def digest(content: object) -> int:
    hashed = hashlib.blake2b(ascii(content).encode(), digest_size=8)
    return int.from_bytes(hashed.digest(), "big", signed=True)


def details_parse(sent: dict[str, Any]) -> Details:
    dropped: dict[str, str] = {}

    def take(name: str, parse: Callable[[Any], T]) -> T | None:
        try:
            return None if sent.get(name) in (None, "") else parse(sent[name])
        except ValueError as error:
            dropped[name] = str(error)
            return None

    details = Details(
        visibility=take("visibility", _visibility) or Visibility.UNKNOWN.value,
        text=take("text", lambda text: _text(text, MAX_TEXT)) or "",
        author_handle=take("author_handle", parse_handle) or "",
        author_name=take("author_name", lambda text: _text(text, _MAX_NAME)) or "",
        hashtags=take("hashtags", lambda tags: _matching(tags, _HASHTAG)) or "",
        links=take("links", lambda links: _matching(links, _LINK)) or "",
        pictures=take("pictures", lambda links: _matching(links, _PICTURE)) or "",
        quoted_id=take("quoted_id", parse_id),
        author_id=take("author_id", parse_id),
        retweeter_id=take("retweeter_id", parse_id),
        retweeter_handle=take("retweeter_handle", parse_handle) or "",
        retweet_count=take("retweet_count", _count),
        posted_us=take("posted_at", _past),
        dropped=dropped,
    )
    return details.without_content() if details.visibility == Visibility.PROTECTED else details


def _visibility(value: object) -> str:
    if not isinstance(value, str) or value.strip().lower() not in Visibility.values:
        raise ValueError("Expected public, protected or unknown.")
    return value.strip().lower()


def _text(value: object, limit: int) -> str:
    if not isinstance(value, str):
        raise ValueError("Expected a string.")
    if len(value) > limit:
        raise ValueError(f"Over the limit of {limit:,} characters.")
    return storable(value).strip()


def _matching(values: object, pattern: re.Pattern[str]) -> str:
    if not isinstance(values, list):
        raise ValueError("Expected a list of strings.")
    texts = (storable(value) for value in values[:_MAX_LISTED] if isinstance(value, str))
    return " ".join(dict.fromkeys(match[1] for match in map(pattern.fullmatch, texts) if match))


def _count(value: object) -> int:
    if type(value) is not int or not 0 <= value <= MAX_ID:
        raise ValueError("Expected a whole number from 0 up.")
    return value


def _past(value: object) -> int:
    return min(max(parse_us(value), 0), now_us())
