"""What one member can see at one moment: all that sources and signals draw on."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.graph import MIN_FOLLOWS, FollowGraph
from recommender.ranking import tallies
from recommender.ranking.agreement import Agreement, agreement
from recommender.ranking.circle import LIKE, VIEWS, circle
from recommender.ranking.clocks import FRESHNESS
from recommender.ranking.content import Content
from recommender.ranking.covoters import covoters
from recommender.ranking.habits import habits
from recommender.ranking.leniency import leniency
from recommender.ranking.moment import Moment
from recommender.ranking.reach import FORMULA, Reach
from recommender.ranking.taste import Sample, Taste

FOLLOWED_READ = 200
FRESH_VIEWS = np.pad(FRESHNESS, (0, VIEWS - len(FRESHNESS)))


class Scene:
    """A moment with its texts and follows, and what all members' outlooks on it share."""

    def __init__(self, moment: Moment, content: Content, graph: FollowGraph) -> None:
        # One place more, for -1, the unknown tweet.
        content.cover(len(moment.tweet_ids) + 1)
        self.moment, self.content, self.graph = moment, content, graph
        self.tallies = tallies.Tallies(moment)
        self.sample = Sample(moment, content)

    @cached_property
    def leniency(self) -> Floats:
        return leniency(self.moment)

    @cached_property
    def reputations(self) -> tuple[Ids, Floats]:
        """Authors in ascending order, and how their sampled tweets fared: (authors, 2)."""
        tweets = self.sample.tweets[self.content.authors[self.sample.tweets] >= 0]
        authors, rows = np.unique(self.content.authors[tweets], return_inverse=True)
        likes, dislikes = self.tallies.of(tweets)[:, [tallies.LIKES, tallies.DISLIKES]].T
        approval = (likes - self.moment.like_share * (likes + dislikes)) / (likes + dislikes + 3)
        sums = [np.bincount(rows, measure, len(authors)) for measure in (approval, np.log1p(likes))]
        return authors, (np.array(sums) / (np.bincount(rows) + 1)).T.astype(np.float32)

    @cached_property
    def unvoted(self) -> Indices:
        """The newest described tweets that have no vote of any kind. Ids rise with time."""
        start, end, _ = self.moment.by_tweet
        tweets = np.flatnonzero((start == end) & self.content.described[: len(start)])
        newest = np.argsort(-self.moment.tweet_ids[tweets])[: len(self.sample.tweets) + 1_000]
        return tweets[newest].astype(np.int32)


class Followed(NamedTuple):
    """Tweets that enough followed members like: their count, and the likes' summed freshness."""

    tweets: Indices
    likes: Floats
    freshness: Floats


_NOBODY = Followed(np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, np.float32))


class Outlook:
    """`member` is -1 for somebody unknown. See `covoters` for `neighborhood`."""

    def __init__(
        self, scene: Scene, member: int, neighborhood: tuple[Indices, Floats] | int, reach: Reach
    ) -> None:
        self.scene, self.moment, self.member = scene, scene.moment, member
        self.votes = self.moment.votes_of(member)
        self.covoters = covoters(self.moment, member, neighborhood, reach)
        self.circle = circle(self.moment, member, self.covoters.members, reach)
        self.taste = Taste(scene.sample, member)

    @cached_property
    def signs(self) -> Floats:
        """The member's latest votes as ±1, newest first."""
        return np.sign(self.votes["value"][::-1][: len(self.covoters.own)], dtype=np.float32)

    @cached_property
    def habits(self) -> Floats:
        return habits(self.votes, self.covoters.own, self.moment.now)

    @cached_property
    def agreement(self) -> Agreement:
        return agreement(self.signs, self.covoters.own[:, 3].copy(), self.circle.shared)

    @cached_property
    def account(self) -> int:
        if self.member < 0:
            return -1
        return int(self.scene.graph.account_of(self.moment.member_ids[[self.member]])[0])

    @cached_property
    def followed_accounts(self) -> Ids:
        if self.member < 0 or not self.scene.graph.version:
            return np.zeros(0, np.int64)
        return self.scene.graph.followed(int(self.moment.member_ids[self.member]))

    @cached_property
    def followed(self) -> Followed:
        if not len(self.followed_accounts):
            return _NOBODY
        members = self.scene.graph.followed_members(np.array([self.member], np.int32))[1]
        members = members[self.moment.sizes(members) > 0]
        if len(members) < MIN_FOLLOWS:
            return _NOBODY
        active = np.argsort(-self.moment.last_times(members), kind="stable")[:FOLLOWED_READ]
        around = circle(self.moment, self.member, members[active].astype(np.int32), FORMULA)
        likes, freshness = (
            around.scores(np.tile(views, (len(active), 1)))
            for views in (np.eye(VIEWS, dtype=np.float32)[LIKE], FRESH_VIEWS)
        )
        # With fewer, a list could give away what one followed member likes.
        enough = likes >= MIN_FOLLOWS
        return Followed(around.tweets[enough], likes[enough], freshness[enough])
