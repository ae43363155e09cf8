"""Checking one record of an upload, and keeping only what is needed of it."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple
from xml.sax.saxutils import unescape

from tweetrate.base.clock import now_us, parse_us
from tweetrate.base.values import parse_handle, parse_id, storable
from tweetrate.feed.models import TermKind
from tweetrate.feed.taste import Term
from tweetrate.ownership.exports import SOURCES
from tweetrate.ratings.details import MAX_TEXT, details_parse
from tweetrate.ratings.models import FIRST_SNOWFLAKE_US, FRESH_US, Rating, posted_us_of

Record = dict[str, Any]

_REACHES = {source: reach.value for reach, source in SOURCES.items()}
_STATUS = re.compile(r"/status/([0-9]+)")
# In place of a text that X withholds. In every language, the notice has the same unfilled blank.
_NOTICE = re.compile(
    r"\{learnmore\}|^This (Tweet|Post) (is unavailable|is from a suspended account"
    r"|is from an account that no longer exists|was deleted by the \w+ author)\.?( Learn more)?$"
)


class Kind(StrEnum):
    VOTES = "votes"
    # Those that can move others' feeds now. They are held to the limit on votes a minute.
    RECENT_VOTES = "recent votes"
    FOLLOWS = "follows"
    ACCOUNT = "account"
    MUTES = "mutes"
    REMOVED_TERMS = "removed terms"


class ImportedVote(NamedTuple):
    tweet_id: int
    value: int
    voted_us: int
    reach: int
    # Fields of `Details`. They never name a visibility: no imported text is public.
    details: Record


def record_check(section: str, record: object) -> tuple[Kind, Any] | None:
    """None where there is nothing to keep. Raises ValueError."""
    if section not in _CHECKS or not isinstance(record, dict):
        raise ValueError("This is not a like, a follow or a vote.")
    return _CHECKS[section](record)


def _like(record: Record) -> tuple[Kind, ImportedVote]:
    tweet_id, text = _field(record, "tweetId", parse_id), record.get("fullText")
    text = storable(unescape(text)).strip() if isinstance(text, str) else ""
    details = {"text": text} if 0 < len(text) <= MAX_TEXT and not _NOTICE.search(text) else {}
    # X keeps no time for a like. An id that holds none is from before ids did.
    voted_us = min(posted_us_of(tweet_id) or FIRST_SNOWFLAKE_US, now_us())
    return Kind.VOTES, ImportedVote(tweet_id, 1, voted_us, Rating.Reach.ARCHIVE.value, details)


def _vote(record: Record) -> tuple[Kind, ImportedVote]:
    in_url = _STATUS.search(str(record.get("url")))  # A spreadsheet cannot round this one.
    tweet_id = _field({"tweet_id": in_url[1]} if in_url else record, "tweet_id", parse_id)
    value, reach = _field(record, "value", _value), _field(record, "source", _reach)
    voted_us = min(max(_field(record, "voted_at", parse_us), 0), now_us())
    if reach == Rating.Reach.ARCHIVE and value != 1:
        raise ValueError("value: An archive holds only likes.")
    details = {} if reach == Rating.Reach.PROTECTED else _details(record)
    # A vote dated before its tweet was posted is no older for that.
    is_recent = max(voted_us, posted_us_of(tweet_id) or 0) > now_us() - FRESH_US
    kind = Kind.RECENT_VOTES if is_recent and reach != Rating.Reach.ARCHIVE else Kind.VOTES
    return kind, ImportedVote(tweet_id, value, voted_us, reach, details)


def _details(record: Record) -> Record:
    details = {**vars(details_parse(record)), "visibility": None, "dropped": None}
    return {name: value for name, value in details.items() if value not in (None, "")}


def _value(value: object) -> int:
    if (sign := str(value).replace("−", "-").removesuffix(".0")) not in ("1", "-1", "0"):
        raise ValueError("Expected 1, -1 or 0.")
    return int(sign)


def _reach(source: object) -> int:
    if (name := str(source or "vote").lower()) not in _REACHES:
        raise ValueError(f"Expected one of: {', '.join(_REACHES)}.")
    return _REACHES[name]


def _account(record: Record, id_name: str, handle_name: str) -> tuple[int, str]:
    handle = _field(record, handle_name, parse_handle) if record.get(handle_name) else ""
    return _field(record, id_name, parse_id), handle


def _own_account(record: Record) -> tuple[Kind, tuple[int | None, str]] | None:
    if record.get("x_id"):
        return Kind.ACCOUNT, _account(record, "x_id", "x_handle")
    if record.get("x_handle"):
        return Kind.ACCOUNT, (None, _field(record, "x_handle", parse_handle))
    return None


def _term(record: Record) -> Term:
    kind, text = record.get("kind"), record.get("text")
    if kind not in TermKind.values or not isinstance(text, str) or not 0 < len(text) <= 255:
        raise ValueError("Expected a kind, and a text of up to 255 characters.")
    return Term(str(kind), storable(text))


def _field(record: Record, name: str, parse: Callable[[Any], Any]) -> Any:
    try:
        return parse(record.get(name))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


_CHECKS: dict[str, Callable[[Record], tuple[Kind, Any] | None]] = {
    "like": _like,
    "following": lambda record: (Kind.FOLLOWS, _account(record, "accountId", "username")),
    "account": lambda record: (Kind.ACCOUNT, _account(record, "accountId", "username")),
    "votes": _vote,
    "follows": lambda record: (Kind.FOLLOWS, _account(record, "id", "handle")),
    "member": _own_account,
    "mutes": lambda record: (Kind.MUTES, _term(record)),
    "removed_terms": lambda record: (Kind.REMOVED_TERMS, _term(record)),
}
