"""Taste from content, for one member alone and among others."""

import numpy as np
import pytest

from recommender import Engine, Reason, terms
from recommender.ranking.taste import TWEETS_USED
from tests.engine.reference import START
from tests.ranking.worlds import (
    community,
    describe,
    engine_of,
    engine_with,
    hint,
    listed,
    votes_of,
)


def filler(number):
    return f"unique{number} another{number}"


def lone_member(liked, disliked=()):
    """Member 1's twenty votes: on these (text, author) tweets, and likes of unrelated ones."""
    tweets = [*disliked, *liked]
    tweets += [(filler(n), 900 + n) for n in range(20 - len(tweets))]
    votes = [(1, n, -1 if n < len(disliked) else 1, START - n) for n in range(20)]
    return engine_with(votes, dict(enumerate(tweets)))


@pytest.mark.parametrize(
    ("text", "author"),
    [("", 7), ("#astronomy", -1), ("https://example.org/{n}", -1), ("#天文学", -1)],
)
def test_three_votes_on_an_author_hashtag_or_domain_give_a_hint(text, author):
    tweets = [(f"{text.format(n=n)} {filler(100 + n)}", author) for n in range(3)]
    new = f"Something new {text.format(n=9)}"

    assert hint(lone_member(tweets), 1, new, author) >= 1
    assert hint(lone_member([], tweets), 1, new, author) <= -1
    assert abs(hint(lone_member(tweets[:2]), 1, new, author)) < 1
    assert hint(lone_member(tweets, tweets), 1, new, author) == 0


@pytest.mark.parametrize(
    "topic", ["telescope galaxy", "телескоп галактика", "望远镜星系", "กล้องโทรทรรศน์"]
)
def test_words_give_hints_from_likes_alone_in_any_script(topic):
    engine = lone_member([(f"{topic} {filler(100 + n)}", -1) for n in range(8)])

    assert hint(engine, 1, topic) >= 1
    assert hint(engine, 1, "Football results " + filler(3), 903) == 0


def test_small_words_of_a_language_without_a_stop_list_give_no_hint():
    engine = lone_member([(f"ja on ei että {filler(100 + n)}", -1) for n in range(7)])

    assert abs(hint(engine, 1, "ja on ei että")) < 1


def test_a_word_that_everybodys_tweets_hold_says_nothing():
    tweets = {n: (f"conference {filler(n)}", -1) for n in range(300)}
    alone = votes_of(1, range(12))

    assert hint(engine_with(alone, tweets), 1, "conference") > 0.5
    assert engine_with(alone + votes_of(2, range(12, 300)), tweets).taste(1) == []


def test_hints_after_twenty_votes_are_mostly_right():
    world = community(members=150, days=10)
    tweets = {
        tweet: [*terms.extract(text), f"author:{author}"]
        for tweet, text, author in zip(
            world.tweets.ids, world.tweets.texts, world.tweets.authors, strict=True
        )
    }
    members, firsts, hints, values = world.votes.members, [], [], []
    for member in np.unique(members):
        firsts += np.flatnonzero(members == member)[:20].tolist()
    engine = engine_of(world, firsts)
    for member in np.unique(members):
        weights = dict(engine.taste(member))
        for row in np.flatnonzero(members == member)[20:]:
            hints.append(sum(weights.get(term, 0) for term in tweets[world.votes.tweets[row]]))
            values.append(world.votes.values[row])
    hints, liked = np.array(hints), np.array(values) > 0

    assert (hints[liked] >= 1).mean() > max(0.05, 2 * (hints[~liked] >= 1).mean())
    assert (hints[liked] <= -1).mean() < 0.01


def test_ignored_terms_leave_the_taste_and_can_come_back():
    engine = lone_member([(f"#astronomy {filler(100 + n)}", 7) for n in range(4)])

    engine.ignore_terms(1, ["author:7", "never seen"])
    assert [term for term, _ in engine.taste(1)] == ["#astronomy"]

    engine.ignore_terms(1, [])
    assert [term for term, _ in engine.taste(1)] == ["#astronomy", "author:7"]


def test_describing_again_replaces_and_clears():
    engine = lone_member([("#before", 7)] * 4)

    describe(engine, dict.fromkeys(range(4), ("#after", -1)))
    assert [term for term, _ in engine.taste(1)] == ["#after"]

    describe(engine, dict.fromkeys(range(4), ("", -1)))
    assert engine.taste(1) == []


def test_a_private_copy_shapes_only_its_owners_taste_and_is_forgotten_with_them():
    votes = votes_of(1, range(4)) + votes_of(2, range(4))
    engine = engine_with(votes)
    engine.describe_own([1] * 4, np.arange(4), ["#secret"] * 4, [7] * 4)

    assert hint(engine, 1, "#secret") >= 1
    assert [(s.account, s.liked) for s in engine.accounts_to_follow(1, 5)] == [(7, 4)]
    assert engine.taste(2) == engine.accounts_to_follow(2, 5) == []

    engine.forget([1])
    engine.observe(*np.array(votes).T)
    assert engine.taste(1) == []
    assert not any(engine._content.vocabulary.names)


def test_a_brand_new_tweet_is_ranked_and_predicted():
    engine = lone_member([("#astronomy", -1)] * 4, [("#crypto", -1)] * 4)
    describe(engine, {50: ("#astronomy news", -1), 51: ("news", -1), 52: ("#crypto news", -1)})

    (ranking,) = engine.rank([1], 5)
    liked, plain, disliked, unknown = engine.predict([1] * 4, [50, 51, 52, 99])

    assert ranking.tweets.tolist() == [50]
    assert (ranking.reasons.tolist(), ranking.terms) == ([Reason.TASTE], ["#astronomy"])
    assert liked > plain == unknown > disliked
    assert listed(engine, 1, liked_since=0) == listed(engine, 1, exclude=[[50]]) == []


def test_a_long_history_is_judged_by_its_latest_tweets():
    engine, tweets = Engine(), np.arange(100_000)
    engine.observe(tweets * 0, tweets, tweets * 0 + 1, tweets, taste_only=tweets >= 0)
    latest = tweets[-2 * TWEETS_USED :]
    texts = ["#then"] * TWEETS_USED + ["#now"] * TWEETS_USED
    engine.describe_own(latest * 0, latest, texts, latest * 0 - 1)

    assert [term for term, _ in engine.taste(0)] == ["#now"]


@pytest.mark.parametrize("texts", ["ab", ["a", None], ["a"]])
def test_bad_texts_are_refused_by_name(texts):
    with pytest.raises(ValueError, match="texts"):
        Engine().describe([1, 2], texts, [-1, -1])


def test_texts_without_a_term_give_no_taste_and_no_trouble():
    votes = [*votes_of(1, range(5)), *votes_of(2, range(8))]
    engine = engine_with(votes, dict.fromkeys(range(8), ("and the 42 \ud800", -1)))

    assert engine.taste(1) == []
    assert listed(engine, 1) == [5, 6, 7]


def test_a_text_is_read_only_when_needed_and_in_its_latest_wording():
    tweets = dict.fromkeys(range(5), ("#first", -1))
    engine = engine_with(votes_of(1, range(5)), {**tweets, 9: ("#unvoted", -1)})
    describe(engine, dict.fromkeys(tweets, ("#second", -1)))
    assert dict(engine.taste(1)).keys() == {"#second"}

    describe(engine, dict.fromkeys(tweets, ("#third", -1)))

    assert dict(engine.taste(1)).keys() == {"#third"}
    assert engine._content.vocabulary.numbers.keys() == {"#third"}
