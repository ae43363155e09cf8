"""The library gives the same answers with an index, without one, and with an old one."""

import numpy as np
import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.site.reading import all_tweets, next_query, tweets, words
from tweetrate.base.models import Change
from tweetrate.base.ticks import stamp_pending
from tweetrate.feed.library import upkeep
from tweetrate.feed.library.index import index_build
from tweetrate.feed.library.words import card_matches, query_words
from tweetrate.feed.models import LibraryIndex
from tweetrate.feed.selectors import Card
from tweetrate.ratings.bulk import ratings_load
from tweetrate.ratings.models import Claim, Rating, Tweet

TEXTS = {
    1: "The Café on STRASSE 7 reopened #Coffee",
    2: "coffee, and candles for @Ann_Lee",
    3: "Москва: ПОГОДА на завтра",
    4: "今日は東京都で雨が降った",
    5: "القَهْوَة العربية",
    6: "ฉันชอบกินข้าวผัด",
    7: "100% sure_thing 🎉 https://news.example.org/ferries",
    8: "오늘 날씨가 좋다 हिन्दी समाचार",
}
FOUND = {
    "coffee": [2, 1],
    "#coffee": [1],
    "CAFE straße": [1],
    "cafe\u0301 the": [1],
    "reopen": [1],
    "opened": [],
    "coffee candle": [2],
    "coffee москва": [],
    "@ann_lee": [2],
    "погода": [3],
    "東京": [4],
    "東京都": [4],
    "雨": [4],
    "京東": [],
    "القهوة": [5],
    "ข้าวผัด": [6],
    "100%": [7],
    "🎉": [7],
    "example.org": [7],
    "날씨": [8],
    "समाचार": [8],
    "from:Writer1": [1],
    "from:writer": [],
    '"coffee" OR (NEAR* \'': [],
}


@pytest.fixture(params=["plain", "indexed"])
def index(request, member):
    return lambda: request.param == "indexed" and index_build(member.pk)


@pytest.fixture
def search(site):
    return lambda q="", **filters: all_tweets(site, "/library/", q=q, **filters)


def archive_load(member, ids, seconds):
    Tweet.objects.bulk_create(Tweet(id=one) for one in ids)
    Claim.objects.bulk_create(Claim(member=member, tweet_id=one, text="old words") for one in ids)
    members, values, times = (np.full(len(ids), one) for one in (member.pk, 1, seconds))
    ratings_load(members, np.array(ids), values, times, reach=Rating.Reach.ARCHIVE)


def test_search_finds_words_in_any_script(vote, member, index, search):
    for tweet, text in TEXTS.items():
        vote(member, tweet, text=text, author_handle=f"writer{tweet}")
    index()

    assert {query: search(query) for query in FOUND} == FOUND


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.text(st.characters(exclude_characters=":"), max_size=12), min_size=1))
def test_a_tweet_is_found_by_any_part_of_it_between_spaces(parts):
    card = Card(1, " ".join(parts), "", "", [], [], [], None, None, None, 1, 0)

    assert all(card_matches(card, query_words(part)) for part in parts)


def test_filters(vote, member, index, search):
    archive_load(member, [1], seconds=1_500_000_000)
    vote(member, 2, -1, "2024-03-01T23:59:59Z", text="words", links=["https://example.org/"])
    vote(member, 3, 1, "2024-03-02T00:00:00Z", pictures=["https://pbs.twimg.com/media/a"])
    vote(member, 4)
    vote(member, 5, 0)
    index()

    assert search() == [4, 3, 2, 1]
    assert search(vote="dislike") == search(holds="links") == [2]
    assert search("words", vote="like") == search(source="archive") == [1]
    assert search(holds="pictures") == [3]
    assert search(holds="bare") == [4]
    assert search(source="votes", until="2024-03-01") == [2]
    assert search(since="2024-03-02", until="9999-12-31") == [4, 3]


def test_search_covers_only_text_that_the_member_may_see(vote, member, others, index, search):
    vote(others[0], 1, text="secret plans", visibility="unknown")
    vote(others[0], 2, text="secret recipe")
    vote(others[0], 3, text="secret that I never voted on")
    vote(others[0], 4, text="secret, but not in my copy")
    for tweet in (1, 2):
        vote(member, tweet)
    vote(member, 4, text="my own copy", visibility="unknown")
    vote(member, 5, text="secret diary", visibility="unknown")
    index()
    assert search("secret") == [5, 2]

    vote(others[1], 2, visibility="protected")
    Tweet.objects.filter(pk=5).update(removed_at=timezone.now())

    assert search("secret") == []


def test_votes_after_the_index_count_at_once(vote, member, search):
    for tweet in (1, 2, 3):
        vote(member, tweet, text="river")
    index_build(member.pk)

    vote(member, 1, -1)
    vote(member, 2, 0)
    vote(member, 4, text="river")

    assert search("river") == [4, 1, 3]
    assert search("river", vote="like") == [4, 3]


def test_paging_neither_repeats_nor_skips_at_equal_times(site, vote, member, index):
    archive_load(member, list(range(1, 41)), seconds=1_500_000_000)
    index()
    first = site.get("/library/?q=old")

    vote(member, 99, text="old news")
    vote(member, 21, 0)
    second = site.get("/library/" + next_query(first))

    assert tweets(first) + tweets(second) == list(range(40, 0, -1))
    assert next_query(second) is None


def test_the_sweep_indexes_large_libraries_and_follows_changed_text(
    site, vote, member, others, search, monkeypatch, django_assert_num_queries
):
    librarian = upkeep.Librarian()
    vote(member, 9000)
    vote(others[0], 9001)
    archive_load(member, list(range(1, upkeep.MOST_UNINDEXED + 1)), seconds=1_500_000_000)
    librarian.sweep()
    assert not LibraryIndex.objects.exists(), "More of the import may be on its way."
    monkeypatch.setattr(upkeep, "QUIET_US", -upkeep.QUIET_US)
    librarian.sweep()
    assert [index.member for index in LibraryIndex.objects.all()] == [member]
    with django_assert_num_queries(2):
        librarian.sweep()

    vote(others[0], 9000, text="filled in later")
    stamp_pending(Change)
    librarian.sweep()

    assert search("filled") == [9000]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("", "No votes yet"),
        ("q=ferry&after=nonsense", "Nothing matches"),
        ("q=%25", "Search for a word"),
        ("q=a%00b", "Null characters"),
        ("since=soon", "Enter a valid date"),
        ("q=" + "a" * 201, "at most 200 characters"),
    ],
)
def test_an_empty_library_says_why(site, query, said):
    assert said in words(site.get(f"/library/?{query}"))
