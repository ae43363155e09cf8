"""An engine kept in step with the database. The database is the truth; this is a cache of it."""

import dataclasses
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from django.conf import settings

import recommender
from tweetrate.accounts.models import Account, Following, Member
from tweetrate.base import sql
from tweetrate.base.clock import SECOND
from tweetrate.base.models import Change, Clock
from tweetrate.base.ticks import clock_read
from tweetrate.feed.models import IgnoredTerm, RankingModel
from tweetrate.ratings.models import Claim, Rating, Tweet, Visibility

logger = logging.getLogger(__name__)

# The engine has one space of ids for members and X accounts, so accounts start above all members.
ACCOUNT_BASE = 2**62

_NOT_SUSPENDED = "JOIN accounts_member m ON m.id = r.member_id AND m.suspended_at IS NULL"
_TICKS_A_READ = 2


def ints(values: Iterable[int]) -> np.ndarray:
    return np.fromiter(values, np.int64)


class Replica:
    def __init__(self, share: tuple[int, int] = (0, 1)) -> None:
        """Load everything. Rows that change meanwhile get a later tick, and are read again."""
        self.engine = recommender.Engine(dataclasses.replace(settings.ENGINE_CONFIG, share=share))
        clock = clock_read()
        self.tick, self.epoch = clock.tick, clock.epoch
        for span in sql.key_ranges(Tweet, 20_000):
            self._describe("t.id BETWEEN %s AND %s AND (t.text != '' OR t.version != 0)", span)
        for span in sql.key_ranges(Claim, 20_000):
            self._describe_own("c.id BETWEEN %s AND %s", span)
        for span in sql.key_ranges(Rating):
            self._observe("r.id BETWEEN %s AND %s", span)
        for span in sql.key_ranges(Following):
            self._follow("r.id BETWEEN %s AND %s", span)
        self._identify(Member.objects.filter(x_account__isnull=False))
        self._ignore(set(IgnoredTerm.objects.values_list("member", flat=True)))
        self._load_model()

    def can_reach(self, clock: Clock) -> bool:
        """False once the tables have been rebuilt, restored or rolled back under this replica."""
        return self.epoch == clock.epoch and self.tick <= clock.tick

    def catch_up(self, tick: int) -> None:
        """Take in all that was stamped up to this tick. After a failure, call it again."""
        if tick <= self.tick:
            return
        span = (self.tick + 1, tick)
        changed = defaultdict(set)
        for kind, subject in Change.objects.filter(tick__range=span).values_list("kind", "subject"):
            changed[kind].add(subject)
        for batch in sql.batches(sorted(changed[Change.Kind.TWEET])):
            self._describe(f"t.id IN ({sql.marks(batch)})", batch)
            self._describe_own(f"c.tweet_id IN ({sql.marks(batch)})", batch)
        for member in changed[Change.Kind.MEMBER]:
            self.engine.forget(ints([member]))
            self._read_votes("r.member_id = %s", [member])
        for batch in sql.batches(
            sorted(changed[Change.Kind.MEMBER] | changed[Change.Kind.PROFILE])
        ):
            self._read_profiles(batch)
        # An import's tick is large, so a worker far behind must not read all of them at once.
        for first in range(span[0], tick + 1, _TICKS_A_READ):
            self._read_votes(
                "r.tick BETWEEN %s AND %s", [first, min(first + _TICKS_A_READ - 1, tick)]
            )
        if changed[Change.Kind.MODEL]:
            self._load_model()
        self.tick = tick

    def _read_votes(self, ratings: str, params: Sequence[Any]) -> None:
        self._observe(ratings, params)
        chosen = f"SELECT r.member_id, r.tweet_id FROM ratings_rating r WHERE {ratings}"
        self._describe_own(f"(c.member_id, c.tweet_id) IN ({chosen})", params, changed=True)

    def _read_profiles(self, members: Sequence[int]) -> None:
        for member in members:
            followed = self.engine.followed(member)
            self.engine.unfollow(np.full(len(followed), member), followed)
        self._follow(f"r.member_id IN ({sql.marks(members)})", members)
        self.engine.identify(ints(members), np.full(len(members), -1))
        self._identify(Member.objects.filter(pk__in=members, x_account__isnull=False))
        self._ignore(members)

    def _observe(self, where: str, params: Sequence[Any]) -> None:
        members, tweets, values, reaches, voted_us = sql.columns(
            f"""SELECT r.member_id, r.tweet_id, r.value, r.reach, r.voted_us
                FROM ratings_rating r {_NOT_SUSPENDED} WHERE {where}""",
            params,
        )
        values[reaches == Rating.Reach.PROTECTED] = 0
        archive = reaches == Rating.Reach.ARCHIVE
        seconds = voted_us // SECOND
        self.engine.observe(members, tweets, values, seconds, taste_only=archive, overwrite=True)

    def _describe(self, where: str, params: Sequence[Any]) -> None:
        found = sql.rows(
            f"""SELECT t.id, {_content("t")},
                       CASE WHEN t.visibility = '{Visibility.PUBLIC}'
                            THEN {ACCOUNT_BASE} + t.author_id END
                FROM ratings_tweet t WHERE {where}""",
            params,
        )
        self.engine.describe(ints(row[0] for row in found), *_texts_and_authors(found))

    def _describe_own(self, where: str, params: Sequence[Any], changed: bool = False) -> None:
        """Claims that differ from the public version. A changed one may have just ceased to."""
        found = sql.rows(
            f"""SELECT c.member_id, c.tweet_id, {_content("c")}, {ACCOUNT_BASE} + c.author_id
                FROM ratings_claim c JOIN ratings_tweet t ON t.id = c.tweet_id
                JOIN accounts_member m ON m.id = c.member_id AND m.suspended_at IS NULL
                WHERE {where} AND c.text != '' AND (c.version != t.version OR %s)""",
            [*params, changed],
        )
        members, tweets = (ints(row[column] for row in found) for column in (0, 1))
        self.engine.describe_own(members, tweets, *_texts_and_authors(found))

    def _follow(self, where: str, params: Sequence[Any]) -> None:
        members, followed = sql.columns(
            f"""SELECT r.member_id, r.followed_id FROM accounts_following r {_NOT_SUSPENDED}
                WHERE {where}""",
            params,
        )
        self.engine.follow(members, followed + ACCOUNT_BASE)

    def _identify(self, members: Any) -> None:
        """Of several who name one X account, it is the one who proved it, or else the first."""
        rivals = Member.objects.filter(x_account__in=members.values("x_account"), suspended_at=None)
        pairs = list(rivals.order_by("x_proved", "-pk").values_list("x_account", "pk"))
        owners = dict(pairs)
        accounts = (ACCOUNT_BASE + key if owners[key] == member else -1 for key, member in pairs)
        self.engine.identify(ints(member for _, member in pairs), ints(accounts))

    def _ignore(self, members: Iterable[int]) -> None:
        for member in members:
            terms = list(IgnoredTerm.objects.filter(member=member).values_list("term", flat=True))
            handles = [term[1:] for term in terms if term.startswith("@")]
            authors = Account.objects.filter(handle__in=handles).values_list("pk", flat=True)
            terms += [f"author:{ACCOUNT_BASE + key}" for key in authors]
            self.engine.ignore_terms(member, terms)

    def _load_model(self) -> None:
        if model := RankingModel.objects.filter(adopted=True).order_by("pk").last():
            try:
                self.engine.load_model(model.data)
            except ValueError as error:
                logger.warning("Using the fixed formula until a new model is learned: %s", error)


def _content(table: str) -> str:
    return f"CASE WHEN {table}.text = '' THEN '' ELSE {table}.text || ' ' || {table}.links END"


def _texts_and_authors(found: list[tuple[Any, ...]]) -> tuple[list[str], np.ndarray]:
    return [row[-2] for row in found], ints(-1 if row[-1] is None else row[-1] for row in found)
