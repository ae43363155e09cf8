"""The engine's public face: ids in, ids out. Everything behind it works on dense indices."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recommender import variants
from recommender.arrays import (
    MAX_TIME,
    Floats,
    Ids,
    Indices,
    best_by_id,
    integers,
    require_same_length,
    within,
)
from recommender.config import Config
from recommender.graph import FollowGraph
from recommender.ranking.content import Content
from recommender.ranking.scorer import Scorer
from recommender.ranking.tallies import likes_since
from recommender.ranking.taste import Taste
from recommender.results import LearnReport, Ranking, Suggestion
from recommender.store import VoteStore
from recommender.workers import Workers

LIKES_FOR_AUTHORS = 10_000


class Engine:
    """Holds the votes in memory, and ranks tweets by them. Use it from one thread at a time."""

    def __init__(self, config: Config | None = None) -> None:
        self.config = config or Config()
        self.workers = Workers(self.config.threads)
        self.store = VoteStore(self.workers, graded=self.config.graded)
        self.graph = FollowGraph(self.store.members)
        self.neighborhoods = variants.neighborhoods(
            self.store, self.config, self.workers, self.graph
        )
        self.now = -MAX_TIME
        self._content = Content()
        self._scorer = Scorer(
            self.store, self.config, self.neighborhoods, self._content, self.graph
        )
        self._thesis: variants.ThesisScorer | None = None
        if self.config.scoring in ("likes", "signed"):
            self._thesis = variants.ThesisScorer(self.store, self.config, self.neighborhoods)

    def observe(
        self,
        members: ArrayLike,
        tweets: ArrayLike,
        values: ArrayLike,
        times: ArrayLike,
        *,
        taste_only: ArrayLike | None = None,
        overwrite: bool = False,
    ) -> None:
        """Take in votes, in any order. Value 0 withdraws. The latest time wins, then arrival.

        taste_only: flags the votes that shape their voter's taste but recommend nothing to others
        overwrite:  these votes win whatever their time
        """
        self._scorer.drop_scene()
        self.store.observe(
            members, tweets, values, times, taste_only=taste_only, overwrite=overwrite
        )

    def forget(self, members: ArrayLike) -> None:
        """Drop all that these members gave. They leave others' neighbourhoods at `compare`."""
        members = integers("members", members)
        self._scorer.drop_scene()
        self.store.forget(members)
        self.graph.forget(members)
        self._content.forget(self.store.members.find(members))

    def describe(self, tweets: ArrayLike, texts: Sequence[str], authors: ArrayLike) -> None:
        """Give tweets' public texts, with their links, and authors. "" and -1 clear them."""
        tweets, authors = _descriptions(tweets, texts, authors)
        self._scorer.drop_scene()
        self._content.describe(self.store.tweets.add(tweets), texts, authors)

    def describe_own(
        self, members: ArrayLike, tweets: ArrayLike, texts: Sequence[str], authors: ArrayLike
    ) -> None:
        """Give members' private copies of tweets. Each shapes that member's taste alone."""
        members = within("members", members, 0)
        tweets, authors = _descriptions(tweets, texts, authors)
        require_same_length(members=members, tweets=tweets)
        self._scorer.drop_scene()
        indices = self.store.members.add(members), self.store.tweets.add(tweets)
        self._content.describe_own(*indices, texts, authors)

    def ignore_terms(self, member: int, terms: Iterable[str]) -> None:
        """Replace the set of terms that a member has removed from their taste."""
        self._scorer.drop_scene()
        (index,) = self.store.members.add(within("member", [member], 0)).tolist()
        self._content.ignored[index] = frozenset(_strings("terms", terms))

    def follow(self, members: ArrayLike, followed: ArrayLike) -> None:
        self._scorer.drop_scene()
        self.graph.follow(members, followed)

    def unfollow(self, members: ArrayLike, followed: ArrayLike) -> None:
        self.graph.unfollow(members, followed)

    def identify(self, members: ArrayLike, accounts: ArrayLike) -> None:
        """Say which account is each member's. Until then, and after -1, it is their own id."""
        self._scorer.drop_scene()
        self.graph.identify(members, accounts)

    def followed(self, member: int) -> Ids:
        return self.graph.followed(member)

    def compare(self, now: int) -> Ids:
        """Bring the neighbourhoods up to `now`. Returns whose changed, in order of id."""
        self.now = max(self.now, _time("now", now))
        return np.sort(self.store.members.ids[self.neighborhoods.update(self.now)])

    def neighbors(self, member: int) -> tuple[Ids, Floats]:
        """A member's neighbours and their similarities at the last `compare`, best first."""
        return self.neighbors_of([member])[0]

    def neighbors_of(self, members: ArrayLike) -> list[tuple[Ids, Floats]]:
        """The same for many members, at a fraction of the cost."""
        ids = self.store.members.ids
        rows = zip(*self.neighborhoods.top(self._find_members(members)), strict=True)
        return [(ids[others[others >= 0]], alike[others >= 0]) for others, alike in rows]

    def recommend(self, members: ArrayLike, k: int, *, liked_since: int | None = None) -> Ids:
        """(len(members), k) tweets, best first, padded with -1."""
        rankings = self.rank(members, k, liked_since=liked_since)
        tweets = np.full((len(rankings), k), -1, np.int64)
        for row, ranking in zip(tweets, rankings, strict=True):
            row[: len(ranking)] = ranking.tweets
        return tweets

    def rank(
        self,
        members: ArrayLike,
        k: int,
        *,
        liked_since: int | None = None,
        exclude: Sequence[ArrayLike] | None = None,
    ) -> list[Ranking]:
        """Each member's best `k` tweets, with scores and reasons.

        liked_since: leaves out the tweets that nobody has liked since then
        exclude:     for each member, more tweets to leave out
        """
        indices, k = self._find_members(members), _list_length(k)
        hidden = None if exclude is None else [integers("exclude", tweets) for tweets in exclude]
        if hidden is not None:
            require_same_length(members=indices, exclude=hidden)
        since = None if liked_since is None else _time("liked_since", liked_since)
        scorer = self._thesis or self._scorer
        return scorer.rank(indices, k, self.now, liked_since=since, exclude=hidden)

    def community(self, k: int, *, liked_since: int | None = None) -> Ranking:
        """The list for somebody with no votes."""
        since = None if liked_since is None else _time("liked_since", liked_since)
        nobody = np.array([-1], np.int32)
        return self._scorer.rank(nobody, _list_length(k), self.now, liked_since=since)[0]

    def most_liked(self, k: int, since: int) -> tuple[Ids, Ids]:
        """The tweets with most likes from `since` on, and those counts."""
        ids = self.store.tweets.ids
        counts = likes_since(self.store.by_tweet, _time("since", since))
        liked = np.flatnonzero(counts)
        top = liked[best_by_id(counts[liked], ids[liked], _list_length(k))]
        return ids[top], counts[top]

    def predict(self, members: ArrayLike, tweets: ArrayLike) -> NDArray[np.float64]:
        """For each pair, the chance that the member's vote on the tweet would be a like."""
        pairs = self._find_members(members), self.store.tweets.find(integers("tweets", tweets))
        require_same_length(members=pairs[0], tweets=pairs[1])
        return (self._thesis or self._scorer).predict(*pairs, self.now)

    def taste(self, member: int) -> list[tuple[str, float]]:
        """The member's terms, strongest first. A tweet whose weights sum to ±1 earns a hint."""
        (index,) = self._find_members([member]).tolist()
        return Taste(self._scorer.scene(self.now).sample, index).weights()

    def accounts_to_follow(self, member: int, k: int) -> list[Suggestion]:
        (index,) = self._find_members([member]).tolist()
        votes = self._scorer.scene(self.now).moment.votes_of(index)
        liked = votes["other"][votes["value"] > 0][-LIKES_FOR_AUTHORS:]
        return self.graph.suggest(member, _list_length(k), self._content.authors_of(liked, index))

    def learn(self) -> LearnReport:
        """Fit a model to the votes so far, and use it if it does better on the latest of them."""
        if self.config.scoring != "learned":
            return LearnReport(False, None, None, None, 0)
        return self._scorer.learn()

    def export_model(self) -> str | None:
        """The model in use as JSON, or None while the fixed formula serves."""
        return self._scorer.model.to_json() if self._scorer.model.learned else None

    def load_model(self, text: str) -> None:
        """Use an exported model. A bad one raises ValueError, and changes nothing."""
        if self.config.scoring == "learned":
            self._scorer.load(text, self.now)

    def _find_members(self, members: ArrayLike) -> Indices:
        return self.store.members.find(integers("members", members))


def _list_length(k: int) -> int:
    return int(within("k", [k], 0)[0])


def _time(name: str, time: int) -> int:
    return int(within(name, [time], -MAX_TIME, MAX_TIME)[0])


def _strings(name: str, values: Iterable[str]) -> list[str]:
    strings = list(values)
    if isinstance(values, str) or not all(isinstance(value, str) for value in strings):
        raise ValueError(f"{name} must be a list of strings")
    return strings


def _descriptions(tweets: ArrayLike, texts: Sequence[str], authors: ArrayLike) -> tuple[Ids, Ids]:
    tweets, authors = within("tweets", tweets, 0), within("authors", authors, -1)
    require_same_length(tweets=tweets, texts=_strings("texts", texts), authors=authors)
    return tweets, authors
