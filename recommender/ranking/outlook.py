"""One member's surroundings at one moment: all that sources and signals draw on."""

from functools import cached_property

import numpy as np
from scipy.linalg.lapack import sposv

from recommender.arrays import Floats, Indices
from recommender.ranking.circle import VIEWS, circle
from recommender.ranking.content import Content
from recommender.ranking.covoters import BOTH_LIKED, covoters
from recommender.ranking.moment import Moment
from recommender.ranking.tallies import Tallies
from recommender.ranking.taste import Sample, Taste


class Scene:
    """A moment, with what all members' outlooks on it share."""

    def __init__(self, moment: Moment, content: Content) -> None:
        content.cover(len(moment.tweet_ids))
        self.moment, self.content = moment, content
        self.tallies = Tallies(moment)
        self.sample = Sample(moment, content)


class Outlook:
    def __init__(self, scene: Scene, member: int) -> None:
        self.scene, self.moment, self.member = scene, scene.moment, member
        self.votes = self.moment.votes_of(member)
        self.covoters = covoters(self.moment, member)
        self.circle = circle(self.moment, member, self.covoters.members)

    @cached_property
    def taste(self):
        return Taste(self.scene.sample, self.member)
