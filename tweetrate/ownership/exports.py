"""All that a member gave the server, as JSON; and their votes, as CSV. Both are streamed."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import F
from django.utils import timezone

from tweetrate.accounts.models import Member
from tweetrate.base.clock import format_us
from tweetrate.feed.selectors import Card, Place, cards_for
from tweetrate.feed.taste import profile_of
from tweetrate.ratings.models import Rating, tweet_url

FORMAT, VERSION = "tweetrate-export", 1
CSV_COLUMNS = ["member", "tweet_id", "value", "voted_at", "source", "author_handle", "text", "url"]
SOURCES = {
    Rating.Reach.SHARED: "vote",
    Rating.Reach.ARCHIVE: "archive",
    Rating.Reach.PROTECTED: "protected",
}
# A spreadsheet runs a cell that starts like this. Ours is marked too, so that it can be undone.
_LIVE_START = re.compile(r"\s*[=+\-@＝＋－＠']|[\t\r\n]")
_VOTES_A_READ = 2000

Record = dict[str, Any]


def json_export(member: Member) -> Iterator[bytes]:
    """One vote a line, so that the file can be read by eye and by line."""
    yield orjson.dumps(_profile(member), option=orjson.OPT_INDENT_2)[:-2] + b',\n  "votes": ['
    comma = b"\n"
    for votes in _votes(member):
        yield comma + b",\n".join(map(orjson.dumps, votes))
        comma = b",\n"
    yield b"\n  ]\n}\n"


def csv_export(member: Member) -> Iterator[bytes]:
    """A spreadsheet rounds `tweet_id` to 15 digits, so `url` holds the id too."""
    yield codecs.BOM_UTF8 + ",".join(CSV_COLUMNS).encode() + b"\r\n"
    for votes in _votes(member):
        table = io.StringIO()
        # Quoted, or a spreadsheet that splits at semicolons would find formulas inside a text.
        csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [_inert(member.username), *(_inert(vote.get(name, "")) for name in CSV_COLUMNS[1:])]
            for vote in votes
        )
        yield table.getvalue().encode()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _LIVE_START.match(cell) else cell


def cell_text(cell: str) -> str:
    """Undo what the export does to a cell."""
    return cell[1:] if cell.startswith("'") and _LIVE_START.match(cell, 1) else cell


def _profile(member: Member) -> Record:
    account, taste = member.x_account, profile_of(member.pk)
    follows = member.follows.order_by("pk").values_list("followed__x_id", "followed__handle")
    seen = member.seen.order_by("seen_us").values_list("tweet", "seen_us")
    reports = member.reports.values("tweet_id", "reason", "note", sent_at=F("created_at"))
    return {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": timezone.now(),
        "member": {
            "username": member.username,
            "email": member.email,
            "joined_at": member.date_joined,
            "last_signed_in_at": member.last_login,
            "x_id": account and _id(account.x_id),
            "x_handle": account and account.handle,
            "x_proved": member.x_proved,
            "tweets_published": member.tweets_published,
        },
        "devices": list(member.tokens.values("name", "version", "created_at")),
        "follows": [{"id": _id(x_id), "handle": handle} for x_id, handle in follows],
        "mutes": [term._asdict() for term in taste.mutes],
        "removed_terms": [term._asdict() for term in taste.removed],
        "taste": [{**term._asdict(), "weight": weight} for term, weight in taste.weights.items()],
        "seen": [{"tweet_id": str(key), "seen_at": format_us(at_us)} for key, at_us in seen],
        "reports": [{**report, "tweet_id": str(report["tweet_id"])} for report in reports],
    }


def _votes(member: Member) -> Iterator[list[Record]]:
    """By tweet id, which no vote cast meanwhile can reorder. Withdrawals are in."""
    ratings = member.ratings.order_by("tweet_id").values_list("tweet", "value", "voted_us", "reach")
    people = "author__x_id", "retweeter__x_id", "retweeter__handle"
    claims = member.claims.values_list("tweet", "visibility", *people, "retweet_count")
    last = -1
    while batch := list(ratings.filter(tweet__gt=last)[:_VOTES_A_READ]):
        ids, last = [row[0] for row in batch], batch[-1][0]
        cards = {card.id: card for card in cards_for(member.pk, ids, Place.OWN)}
        sent = {key: rest for key, *rest in claims.filter(tweet__gte=ids[0], tweet__lte=last)}
        yield [
            {
                "tweet_id": str(key),
                "value": value,
                "voted_at": format_us(voted_us),
                "source": SOURCES[Rating.Reach(reach)],
                "url": tweet_url(key),
                **(_details(cards[key], sent.get(key)) if key in cards else {}),
            }
            for key, value, voted_us, reach in batch
        ]


def _details(card: Card, sent: list[Any] | None) -> Record:
    """Under the names that the API takes. What is unknown is left out."""
    visibility, author_id, retweeter_id, retweeter_handle, retweets = sent or [None] * 5
    details = {
        "url": card.url,
        "text": card.text,
        "author_id": _id(author_id),
        "author_handle": card.author_handle,
        "author_name": card.author_name,
        "posted_at": card.posted_at,
        "hashtags": card.hashtags,
        "links": card.links,
        "pictures": card.pictures,
        "quoted_id": _id(card.quoted_id),
        "retweeter_id": _id(retweeter_id),
        "retweeter_handle": retweeter_handle,
        "retweet_count": retweets,
        "visibility": visibility,
    }
    return {name: value for name, value in details.items() if value or value == 0}


def _id(number: int | None) -> str | None:
    return None if number is None else str(number)
