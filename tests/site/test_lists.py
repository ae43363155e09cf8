"""The feed and the seen list as the server writes them, and what every list costs."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.site.reading import all_tweets, tweets, words
from tweetrate.feed.atom import atom_key_create
from tweetrate.ratings.models import Tweet

ID = 1790000000000000001


def test_a_card_has_all_its_parts(site, vote, others, refresh):
    details = {
        "text": "Read https://t.co/abc, or https://bank.example@other.example/x",
        "author_handle": "ann",
        "author_name": "Ann Lee",
        "links": ["https://www.example.org/story"],
        "pictures": ["https://pbs.twimg.com/media/a?format=jpg&name=small"],
        "quoted_id": "12",
    }
    for voter in others[:3]:
        vote(voter, ID, **details)
    refresh()

    response = site.get("/")

    assert (
        "Ann Lee @ann 13 May 2024 Read t.co/abc, or other.example/x example.org/story "
        "The tweet that it quotes Liked in the community now Like 3 Dislike"
    ) in words(response)
    assert f'href="https://x.com/ann/status/{ID}"' in response.text
    assert 'src="https://pbs.twimg.com/media/a?format=jpg&amp;name=small"' in response.text
    assert f'href="/report/?tweet={ID}"' in response.text
    assert not any(voter.username in response.text for voter in others)


def test_an_empty_feed_says_why(site, api, member, make_member, vote, refresh):
    assert "You are the only member here" in words(site.get("/"))
    other = make_member("other")
    assert "Looking for tweets" in words(site.get("/"))
    refresh()
    assert "Nothing to show yet" in words(site.get("/"))
    vote(other, 1)
    api(member).post("/api/v1/seen", {"tweet_ids": ["1"]})
    assert "That’s all for now" in words(site.get("/"))


def test_pages_of_the_feed_and_of_the_seen_list(site, api, member, vote, others, refresh):
    for tweet in range(45):
        vote(others[0], tweet)
    refresh()
    assert sorted(all_tweets(site, "/")) == list(range(45))
    assert "Nothing seen yet" in words(site.get("/seen/"))

    for batch in (range(20, 45), range(2)):
        api(member).post("/api/v1/seen", {"tweet_ids": list(map(str, batch))})
    Tweet.objects.filter(pk=44).update(removed_at=timezone.now())

    assert all_tweets(site, "/seen/") == [1, 0, *range(43, 19, -1)]
    assert sorted(tweets(site.get("/"))) == list(range(2, 20))


def test_a_bad_cursor_leads_to_the_start(site):
    assert site.get("/?cursor=nonsense").url == "/"


QUERIES = {
    "/": 6,
    "/top/": 5,
    "/seen/": 4,
    "/library/": 6,
    "/library/?q=river": 6,
    "/taste/": 6,
    "/follow/": 5,
    "/welcome/": 8,
    "/api/v1/taste": 5,
    "/atom/feed.xml": 6,
}


@pytest.mark.parametrize("size", [3, 11])
def test_each_lists_query_count(site, api, vote, member, others, refresh, size):
    for tweet in range(3 * size):
        vote(others[0], tweet, text=f"river #tag{tweet}", author_handle=f"writer{tweet % 5}")
    for tweet in range(size):
        vote(member, tweet)
        site.post("/taste/mutes/", {"mute": f"word{tweet}"})
    api(member).post("/api/v1/seen", {"tweet_ids": list(map(str, range(2 * size)))})
    refresh()
    key = atom_key_create(member)

    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert site.get(f"{path}?key={key}" if "atom" in path else path).status_code == 200
        return len(queries)

    assert {path: count(path) for path in QUERIES} == QUERIES
