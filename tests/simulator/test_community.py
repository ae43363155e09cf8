import re
from collections import Counter

import numpy as np
import pytest

from recommender.simulator.community import generate
from recommender.terms import links

END = 1_800_000_000
DAY = 86_400


@pytest.fixture(scope="module")
def community():
    return generate(members=300, days=15, seed=1, end=END)


def tweet_rows(community):
    return np.searchsorted(community.tweets.ids, community.votes.tweets)


def test_the_seed_decides_and_the_end_only_moves_it(community):
    moved = generate(members=300, days=15, seed=1, end=END + 77)

    assert moved.tweets.texts == community.tweets.texts
    assert np.array_equal(moved.votes.times, community.votes.times + 77)
    assert generate(members=300, days=15, seed=2, end=END).tweets.texts != community.tweets.texts


def test_tweet_ids_are_distinct_and_tell_their_time(community):
    ids, _, _, posted = community.tweets

    assert (np.diff(ids) > 0).all()
    assert np.array_equal(((ids >> 22) + 1288834974657) // 1000, posted)
    assert END - 15 * DAY <= posted[0] <= posted[-1] <= END


def test_votes_come_once_in_order_soon_after_the_tweet_and_never_from_its_author(community):
    members, tweets, values, times = community.votes
    ages = times - community.tweets.posted[tweet_rows(community)]

    assert np.isin(tweets, community.tweets.ids).all()
    assert len(set(zip(members, tweets, strict=True))) == len(times)
    assert (np.diff(times) >= 0).all()
    assert times[-1] <= END
    assert 0 <= ages.min() < np.median(ages) < DAY / 4
    assert (community.tweets.authors[tweet_rows(community)] != community.accounts[members]).all()
    assert 0.03 < (values < 0).mean() < 0.2


def test_activity_and_popularity_have_heavy_tails(community):
    for ids in community.votes.members, community.votes.tweets:
        counts = np.unique(ids, return_counts=True)[1]
        assert counts.max() > 8 * np.median(counts)


def test_texts_vary_and_link_only_to_reserved_domains(community):
    texts = community.tweets.texts
    shared = Counter(link for text in texts for link in links(text))

    assert len(set(texts)) > 0.9 * len(texts)
    assert max(map(len, texts)) <= 280
    assert 0.2 < np.mean(["#" in text for text in texts]) < 0.6
    assert all(re.match(r"https://\w+\.example\.(com|org|net)/", link) for link in shared)
    assert 0 < sum(count > 1 for count in shared.values()) < len(shared) / 2


def test_every_account_has_its_own_valid_handle(community):
    handles = community.handles

    assert {*community.tweets.authors, *community.follows.accounts} <= handles.keys()
    assert all(re.fullmatch(r"\w{1,15}", handle, re.ASCII) for handle in handles.values())
    assert len({handle.lower() for handle in handles.values()}) == len(handles)


def test_members_follow_members_and_others_but_not_themselves(community):
    members, accounts = community.follows

    assert 0.2 < np.isin(accounts, community.accounts).mean() < 0.8
    assert (community.accounts[members] != accounts).all()


def test_taste_lasts_but_drifts():
    community = generate(members=100, days=90, end=END)
    members, _, values, times = community.votes
    authors = community.tweets.authors[tweet_rows(community)] - community.accounts[0]
    tastes = np.zeros((10, 100, len(community.handles)))
    np.add.at(tastes, ((times - END + 90 * DAY) // (10 * DAY), members, authors), values)
    tastes /= np.maximum(np.linalg.norm(tastes, axis=2, keepdims=True), 1)

    soon, late = (tastes[0] * tastes[1]).sum(), (tastes[0] * tastes[8]).sum()
    strangers = (tastes[0] * np.roll(tastes[1], 1, axis=0)).sum()

    assert soon > 1.1 * late
    assert soon > 1.5 * strangers


@pytest.mark.parametrize(("members", "days"), [(1, 0.0001), (1, 3), (2, 1)])
def test_the_smallest_communities(members, days):
    community = generate(members=members, days=days)

    assert len(community.accounts) == members
    assert np.isin(community.votes.tweets, community.tweets.ids).all()


@pytest.mark.parametrize(
    "bad", [{"members": 0}, {"days": 0}, {"days": 1e9}, {"seed": -1}, {"end": 5}], ids=str
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        generate(**bad)
