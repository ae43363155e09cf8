"""Members who keep voting while things break, and the checks that follow."""

import random
import threading
from contextlib import suppress

import pytest
import requests

from tests.support.services import eventually

# Prints the live tables, and what a new engine makes of the votes at the moment of each row.
_LIVE_AND_REBUILT = """
from tweetrate.feed.keeper import Keeper
from tweetrate.feed.packing import neighbors_unpack, ranking_unpack
from tweetrate.ratings.likes import likes_recount

def tables(members):
    rows = Neighborhood.objects.all()
    neighbors = {row.pk: neighbors_unpack(row.entries).tolist() for row in rows}
    lists = {row.pk: ranking_unpack(row.entries) for row in Score.objects.all()}
    scores = {pk: list(zip(one.tweets.tolist(), one.scores.tolist())) for pk, one in lists.items()}
    return {pk: [neighbors[pk], scores[pk]] for pk in members}

moments = dict(Score.objects.values_list("pk", "computed_us"))
live, rebuilt = tables(moments), {}
likes = [list(Tweet.objects.order_by("pk").values_list("likes", flat=True))]
likes_recount(Tweet.objects.values_list("pk", flat=True))
likes.append(list(Tweet.objects.order_by("pk").values_list("likes", flat=True)))
for moment in set(moments.values()):
    Keeper(0, 1).rewrite_all(moment)
    rebuilt |= tables([pk for pk in moments if moments[pk] == moment])
print(json.dumps([live, rebuilt, likes]))
"""


def opposite_groups(server):
    """Two groups of four who dislike what the other likes. Their tokens, by their first tweet."""
    tokens = server.tokens(*(f"member{n}" for n in range(8)))
    groups = {100: tokens[:4], 200: tokens[4:]}
    for own, other in ((100, 200), (200, 100)):
        for token in groups[own]:
            server.vote(token, range(own, own + 10), 1)
            server.vote(token, range(other, other + 10), -1)
    return groups


class Crowd:
    """Each member casts, flips and withdraws votes, and sends each again until it is answered."""

    def __init__(self, server, size=8):
        self.server = server
        self.names = [f"voter{n}" for n in range(size)]
        self.tokens = dict(zip(self.names, server.tokens(*self.names), strict=True))
        self.acknowledged = {}
        self.answers = self.failures = 0
        self.random = random.Random(0)

    def __enter__(self):
        self.done = threading.Event()
        self.thread = threading.Thread(target=self._vote_on, daemon=True)
        self.thread.start()
        self.wait_for_votes()
        return self

    def __exit__(self, *error):
        try:
            if not error[0]:
                self.wait_for_votes()
        finally:
            self.done.set()
            self.thread.join(10)

    def wait_for_votes(self, count=10):
        goal = self.answers + count
        eventually(lambda: self.answers >= goal)

    def _vote_on(self):
        while not self.done.wait(0.04):
            name, tweet = self.random.choice(self.names), self.random.randrange(150)
            value = self.random.choice([1, 1, 1, -1, 0])
            while not self._cast(name, tweet, value):
                self.failures += 1
                threading.Event().wait(0.1)
            self.acknowledged[name, tweet] = value
            self.answers += 1

    def _cast(self, name, tweet, value):
        details = {"text": f"Made-up text on topic{tweet % 7}", "visibility": "public"}
        votes = [{"tweet_id": str(tweet), "value": value, "tweet": details}]
        with suppress(requests.RequestException):
            answer = self.server.call(self.tokens[name], "POST", "votes", {"votes": votes})
            return answer.ok and answer.json()["results"][0]["status"] == "stored"

    def stored(self):
        rows = self.server.query(
            "SELECT username, tweet_id, value FROM ratings_rating r "
            "JOIN accounts_member m ON m.id = r.member_id"
        )
        return sorted(((name, tweet), value) for name, tweet, value in rows)

    def check(self):
        """Every acknowledged vote is there once, and the workers arrive at a rebuild's tables."""
        assert self.stored() == sorted(self.acknowledged.items())
        self.server.query("UPDATE accounts_activity SET revision = revision + 1")
        eventually(lambda: self._fresh_rows() == len(self.names), seconds=90)
        live, rebuilt, likes = self.server.python(_LIVE_AND_REBUILT)
        assert likes[0] == likes[1]
        assert any(neighbors and scores for neighbors, scores in live.values())
        for member, tables in live.items():
            for kept, remade in zip(tables, rebuilt[member], strict=True):
                assert dict(kept) == pytest.approx(dict(remade), rel=1e-4)

    def _fresh_rows(self):
        [(count,)] = self.server.query(
            "SELECT COUNT(*) FROM feed_score s JOIN accounts_activity a USING (member_id) "
            "WHERE s.revision = a.revision AND s.tick = (SELECT tick FROM base_clock) "
            "AND NOT EXISTS (SELECT 1 FROM ratings_rating WHERE tick IS NULL)"
        )
        return count
