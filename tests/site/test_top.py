import re
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.site.reading import tweets, words


@pytest.fixture
def like(vote, others):
    def cast(tweet, count, link=None, days_ago=0):
        at = (timezone.now() - timedelta(days=days_ago)).isoformat()
        for voter in others[:count]:
            vote(voter, tweet, 1, at, text=f"Tweet {tweet}", links=[link] if link else [])

    return cast


def counts(response):
    return re.findall(r"(\d+) likes", words(response))


def test_the_day_and_the_week(site, like, refresh):
    like(1, 3)
    like(2, 5, days_ago=3)
    like(3, 6, days_ago=9)
    refresh()

    day, week = site.get("/top/"), site.get("/top/?period=week")

    assert (tweets(day), counts(day)) == ([1], ["3"])
    assert (tweets(week), counts(week)) == ([2, 1], ["5", "3"])


def test_neither_number_nor_order_tells_a_count_under_three(site, like, refresh):
    for tweet, count in {1: 1, 2: 2, 3: 1, 4: 2}.items():
        like(tweet, count)
    like(5, 3, "https://example.org/a")
    like(6, 1, "https://example.org/a")
    refresh()

    response = site.get("/top/")

    assert tweets(response) == [5, 6, 4, 3, 2, 1]
    assert counts(response) == ["3"]
    assert re.findall(r"Like (\d+)", words(response)) == ["3"]


def test_a_withdrawal_takes_the_count_away_before_any_worker(site, like, vote, others, refresh):
    like(1, 3)
    refresh()

    vote(others[0], 1, 0)

    assert counts(site.get("/top/")) == []


def test_tweets_that_share_a_link_are_one_story(site, like, refresh):
    like(1, 5, "https://example.org/watch?v=1")
    like(2, 4, "https://example.org/watch?v=2")
    like(3, 3, "http://www.Example.org/watch/?utm_source=x&v=2#top")
    like(4, 1, "https://[broken")
    refresh()

    response = site.get("/top/")

    assert tweets(response) == [2, 3, 1, 4]
    assert "7 likes today, over 2 tweets" in words(response)


def test_a_claimed_link_hides_no_tweet_and_joins_no_stories(site, like, vote, others, refresh):
    links = ["https://example.org/a", "https://example.org/b"]
    like(1, 6, links[0])
    like(3, 3, links[1])
    vote(others[0], 2, text="Claimed by one", links=links)
    for voter in others[1:4]:
        vote(voter, 2)
    refresh()

    response = site.get("/top/")

    assert counts(response) == ["10", "3"]
    assert re.search(r"<summary>.*Claimed by one.*</summary>", response.text)
