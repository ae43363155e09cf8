"""A member's taste in authors, hashtags, link domains and words, from their own votes.

A term earns weight when it turns up among the member's likes, or dislikes, far more often than
chance allows. That needs no dislikes and no other members, though both sharpen it.
"""

from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Indices, grown
from recommender.ranking.content import AUTHOR, WORD, Content, Documents
from recommender.ranking.moment import Moment, best

VOTES_READ = 2_000
TWEETS_USED = 500
SAMPLE = 2_000
# A tweet whose terms' weights sum to this is a likely like, and to minus this a likely dislike.
SURE = 1.0
FAINTEST = 0.1

# By kind of term: the greatest weight, and the surplus of tweets that earns half of it. Three
# votes on an author or hashtag are enough for a hint; a word needs more, or other words' help.
CEILING = np.array([2.0, 2.0, 1.6])
HALFWAY = np.array([1.2, 1.2, 4.0])
# The share of all tweets that a word is taken to be in, by its length, until others' tweets say
# better. Short words are the common ones in every language.
WORD_SHARE = np.array([0.2, 0.2, 0.2, 0.12, 0.06, 0.04, 0.04, 0.025])
NAME_SHARE, MOST_NAME_SHARE = 0.002, 0.02
PRIOR_TWEETS = 100
CONTRAST_TWEETS = 10

# What a member's profile holds for each term.
WEIGHT, INTEREST, LATE_INTEREST, LEANING, AUTHOR_LIKES, AUTHOR_DISLIKES = range(COLUMNS := 6)


class Sample:
    """The tweets that the community liked last: what taste is measured against and picks from."""

    def __init__(self, moment: Moment, content: Content) -> None:
        self.moment, self.content = moment, content
        self.tweets = moment.liked[content.described[moment.liked]][:SAMPLE]
        self.documents = content.documents(self.tweets)
        self.counts = np.bincount(self.documents.terms, minlength=len(content.vocabulary.names))
        self.slots = np.zeros(len(content.vocabulary.names), np.int32)
        self.holds = np.zeros(len(moment.tweet_ids), bool)
        self.holds[self.tweets] = True

    def read(self, tweets: Indices, member: int = -1) -> Documents:
        """Any tweets' terms. Reading a text can add to the vocabulary, and so to our tables."""
        documents, size = self.content.documents(tweets, member), len(self.content.vocabulary.names)
        self.counts, self.slots = grown(self.counts, size), grown(self.slots, size)
        return documents


class Taste:
    """terms: (n,) vocabulary numbers; profile: (1 + n, COLUMNS), whose first row is zeros."""

    def __init__(self, sample: Sample, member: int) -> None:
        self._sample, self._member = sample, member
        self.terms = np.zeros(0, np.int32)
        self.profile = np.zeros((1, COLUMNS), np.float32)
        if sample.content.has_texts(member):
            votes = sample.moment.votes_of(member)[: -VOTES_READ - 1 : -1]
            used = votes[sample.content.known(votes["other"], member, TWEETS_USED)]
            if len(used):
                self._fit(used["other"], used["value"] > 0, votes["other"])

    def weights(self) -> list[tuple[str, float]]:
        """The terms that have a weight, strongest first."""
        names, weights = self._sample.content.vocabulary.names, self.profile[1:, WEIGHT]
        found = [(names[self.terms[at]], float(weights[at])) for at in np.flatnonzero(weights)]
        return sorted(found, key=lambda pair: (-abs(pair[1]), pair[0]))

    def read(self, tweets: Indices) -> Floats:
        """(tweets, COLUMNS): sums over each tweet's terms, scaled where its length would tell."""
        sums = np.zeros((len(tweets), COLUMNS), np.float32)
        if len(self.terms):
            documents = self._sample.read(tweets, self._member)
            filled, sizes = documents.sizes > 0, documents.sizes
            rows = self.profile.take(self._rows(documents.terms), axis=0)
            sums[filled] = np.add.reduceat(rows, (sizes.cumsum() - sizes)[filled])
            sums[:, INTEREST : LEANING + 1] /= np.sqrt(np.maximum(sizes, 1))[:, None]
        return sums

    @property
    def has_favourites(self) -> bool:
        return bool(self.profile[:, WEIGHT].max() > 0)

    def picks(self, column: int, count: int) -> Indices:
        """The sample's tweets whose terms sum highest in one column of the profile."""
        tweets, places = self._sample.tweets, self._sample.documents.places
        if not len(self.terms) or self.profile[:, column].max() <= 0:
            return tweets[:0]
        sums = np.bincount(places, self.profile[:, column].take(self._sample_rows), len(tweets))
        return tweets[best(sums.astype(np.float32), count)]

    @cached_property
    def _sample_rows(self) -> Indices:
        return self._rows(self._sample.documents.terms)

    def favourite_terms(self, tweets: Indices) -> list[str]:
        """The term of greatest weight in each tweet. Every tweet must have a term."""
        content = self._sample.content
        terms, places, sizes = self._sample.read(tweets, self._member)
        order = np.lexsort((-self.profile[self._rows(terms), WEIGHT], places))
        return [content.vocabulary.names[term] for term in terms[order[sizes.cumsum() - sizes]]]

    def _rows(self, terms: Indices) -> Indices:
        slots = self._sample.slots
        slots[self.terms] = np.arange(1, len(self.terms) + 1)
        rows = slots.take(terms)
        slots[self.terms] = 0
        return rows

    def _fit(self, tweets: Indices, liked: np.ndarray, voted: Indices) -> None:
        sample, content = self._sample, self._sample.content
        terms, places, _ = sample.read(tweets, self._member)
        order = np.arange(len(terms), dtype=np.int32)
        sample.slots[terms] = order
        self.terms = terms[sample.slots.take(terms) == order]
        rows, size = self._rows(terms), len(self.terms) + 1
        likes = np.bincount(rows, liked[places], size)[1:]
        dislikes = np.bincount(rows, minlength=size)[1:] - likes
        lately = np.bincount(rows, (0.8 ** np.arange(len(tweets)))[places], size)[1:]
        kinds = content.vocabulary.kinds[self.terms]
        shares = self._shares(voted[sample.holds[voted]], kinds)
        totals = liked.sum(), len(liked) - liked.sum()

        self.profile = np.zeros((size, COLUMNS), np.float32)
        profile, seen = self.profile[1:], likes + dislikes
        sure = np.flatnonzero(np.abs(likes - dislikes) > 1)
        profile[sure, WEIGHT] = _weights(
            likes[sure], dislikes[sure], *totals, shares[sure], kinds[sure]
        )
        profile[:, INTEREST] = np.log1p(likes / (shares * (totals[0] + 5)))
        profile[:, LATE_INTEREST] = np.log1p(lately / (shares * 10))
        profile[:, LEANING] = (likes - seen * totals[0] / len(liked)) / (seen + 4)
        profile[:, AUTHOR_LIKES] = likes * (kinds == AUTHOR)
        profile[:, AUTHOR_DISLIKES] = dislikes * (kinds == AUTHOR)
        numbers = content.vocabulary.numbers
        ignored = [numbers[n] for n in content.ignored.get(self._member, ()) if n in numbers]
        self.profile[self._rows(np.array(ignored, np.int32))] = 0

    def _shares(self, sampled: Indices, kinds: np.ndarray) -> np.ndarray:
        """The share of other tweets than the member's own that each term is in."""
        sample = self._sample
        own = self._rows(sample.read(sampled).terms)
        counts = sample.counts[self.terms] - np.bincount(own, minlength=len(self.terms) + 1)[1:]
        lengths = sample.content.vocabulary.lengths[self.terms]
        prior = np.where(kinds == WORD, WORD_SHARE.take(lengths, mode="clip"), NAME_SHARE)
        return (counts + PRIOR_TWEETS * prior) / (len(sample.tweets) - len(sampled) + PRIOR_TWEETS)


def _weights(
    likes: np.ndarray,
    dislikes: np.ndarray,
    all_likes: int,
    all_dislikes: int,
    shares: np.ndarray,
    kinds: np.ndarray,
) -> np.ndarray:
    """Weigh each term on the side, likes or dislikes, where it has more votes."""
    count, against = np.maximum(likes, dislikes), np.minimum(likes, dislikes)
    total = np.where(likes > dislikes, all_likes, all_dislikes)
    # A word that is as common on the other side is mere grammar. A name never is, so a popular
    # author or hashtag keeps its weight.
    contrast = against + CONTRAST_TWEETS * shares
    contrast /= all_likes + all_dislikes - total + CONTRAST_TWEETS
    expected = total * np.where(kinds == WORD, contrast, np.minimum(shares, MOST_NAME_SHARE))
    surplus = np.maximum(count - expected - np.sqrt(expected) - 1, 0)
    # Nothing up to twice as often as chance, and in full from eight times.
    lift = np.clip(np.log2(count / expected / 2) / 2, 0, 1)
    agreement = (likes - dislikes) / (likes + dislikes)
    weights = CEILING[kinds] * surplus / (surplus + HALFWAY[kinds]) * lift * agreement
    return np.where(np.abs(weights) >= FAINTEST, weights, 0)
