"""Lists and predictions from the learned model or the fixed formula, on the store as it stands."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from recommender.arrays import Ids, Indices
from recommender.config import Config
from recommender.graph import FollowGraph
from recommender.neighbors import Neighborhoods
from recommender.ranking import listing, scoring
from recommender.ranking.content import Content
from recommender.ranking.learning import Learner
from recommender.ranking.model import Model
from recommender.ranking.moment import Moment
from recommender.ranking.outlook import Outlook, Scene
from recommender.ranking.reach import PREDICTION, Reach
from recommender.ranking.replay import Replay
from recommender.ranking.sources import POOL, Wants
from recommender.ranking.tallies import NEVER
from recommender.results import LearnReport, Ranking
from recommender.store import VoteStore

MEMBERS_AT_ONCE = 256


class Scorer:
    """Takes members and tweets by index, where -1 is unknown."""

    def __init__(
        self,
        store: VoteStore,
        config: Config,
        neighborhoods: Neighborhoods,
        content: Content,
        graph: FollowGraph,
    ) -> None:
        self._store, self._config, self._neighborhoods = store, config, neighborhoods
        self._content, self._graph = content, graph
        self.model = Model()
        self._scene: Scene | None = None

    def rank(
        self,
        members: Indices,
        k: int,
        now: int,
        *,
        liked_since: int | None = None,
        exclude: Sequence[Ids] | None = None,
    ) -> list[Ranking]:
        since = NEVER if liked_since is None else liked_since
        wants = (
            repeat(Wants(since))
            if exclude is None
            else (Wants(since, self._store.tweets.find(ids)) for ids in exclude)
        )
        with _one_blas_thread():
            asked = zip(self._outlooks(members, now, self.model.reach), wants, strict=False)
            return [listing.ranking(outlook, self.model, k, want) for outlook, want in asked]

    def predict(self, members: Indices, tweets: Indices, now: int) -> NDArray[np.float64]:
        chances, order = np.empty(len(members)), np.argsort(members, kind="stable")
        distinct, starts = np.unique(members[order], return_index=True)
        with _one_blas_thread():
            for outlook, rows in zip(
                self._outlooks(distinct, now, PREDICTION), np.split(order, starts[1:]), strict=False
            ):
                for part in np.array_split(rows, len(rows) // (16 * POOL) + 1):
                    asked, places = np.unique(tweets[part], return_inverse=True)
                    table = scoring.prediction_table(outlook, asked)
                    chances[part] = scoring.chances(table, self.model.predictor)[places]
        return chances

    def learn(self) -> LearnReport:
        replay = Replay(self._store, self._content, self._graph, self._config.neighbors)
        with _one_blas_thread():
            self.model, report = Learner(replay, self.model, self._config.seed).learn()
        return report

    def load(self, text: str, now: int) -> None:
        """Use a stored model, after a trial run: it may have been trained on other signals."""
        model, outlook = Model.from_json(text), Outlook(self.scene(now), -1, 0, PREDICTION)
        try:
            weights = scoring.heed(outlook, model.attention).weights
            scoring.score(outlook, np.array([-1], np.int32), weights, model)
        except (ValueError, IndexError) as error:
            raise ValueError("the model does not fit this version's signals") from error
        self.model = model

    def scene(self, now: int) -> Scene:
        store = self._store
        if self._scene is None or self._scene.moment.now != now:
            moment = Moment(
                store.by_member, store.by_tweet, store.members.ids, store.tweets.ids, now
            )
            self._scene = Scene(moment, self._content, self._graph)
        return self._scene

    def drop_scene(self) -> None:
        """Call before any change to the store or the texts: a scene is a view of them."""
        self._scene = None

    def _outlooks(self, members: Indices, now: int, reach: Reach) -> Iterator[Outlook]:
        for first in range(0, len(members), MEMBERS_AT_ONCE):
            some, scene = members[first : first + MEMBERS_AT_ONCE], self.scene(now)
            for member, others, alike in zip(
                some.tolist(), *self._neighborhoods.top(some), strict=True
            ):
                yield Outlook(scene, member, (others[others >= 0], alike[others >= 0]), reach)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _one_blas_thread() -> AbstractContextManager[Any]:
    """The matrices here are small: more threads would only spin, and change the rounding."""
    return _thread_pools().limit(limits=1, user_api="blas")
