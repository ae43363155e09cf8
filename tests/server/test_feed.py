from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tweetrate.accounts.models import Account
from tweetrate.feed.models import Mute
from tweetrate.ratings.models import Tweet


@pytest.fixture
def feed(api):
    def read(member, url="/api/v1/feed"):
        page = api(member).get(url).json()
        return [int(entry["tweet"]["id"]) for entry in page["results"]], page

    return read


@pytest.fixture
def liker(make_member):
    return make_member("liker")


def like_many(api, member, tweet_ids):
    votes = [{"tweet_id": str(one), "value": 1} for one in tweet_ids]
    assert api(member).post("/api/v1/votes", {"votes": votes}).status_code == 200


def test_an_empty_server_has_an_empty_feed(feed, member, refresh):
    assert feed(member)[1] == {"results": [], "next": None, "personal": False, "updating": True}
    refresh()
    assert feed(member)[1] == {"results": [], "next": None, "personal": False, "updating": False}


def test_a_newcomer_gets_the_communitys_likes_labelled_so(vote, feed, member, liker, refresh):
    vote(liker, 7, text="Hello", author_handle="Somebody")
    vote(liker, 8, -1)
    refresh()

    [entry] = feed(member)[1]["results"]
    assert entry["reason"] == "Liked in the community now"
    assert entry["tweet"]["url"] == "https://x.com/Somebody/status/7"
    assert (entry["tweet"]["text"], entry["tweet"]["likes"]) == ("Hello", None)


def test_a_neighbours_like_comes_with_its_reason_and_no_name(api, feed, member, liker, refresh):
    like_many(api, liker, [1, 2, 3])
    like_many(api, member, [1, 2])
    refresh()

    ids, page = feed(member)
    assert (ids, page["personal"]) == ([3], True)
    assert page["results"][0]["reason"] == "Liked by members who vote like you"
    assert "liker" not in str(page)


def test_a_vote_acts_before_any_worker_does(api, vote, feed, member, liker, refresh):
    like_many(api, liker, [1, 2, 3])
    refresh()

    vote(member, 1, -1)
    vote(liker, 2, 0)
    assert feed(member)[0] == [3]
    vote(member, 1, 0)
    assert sorted(feed(member)[0]) == [1, 3]


def test_paging_goes_on_through_the_list_it_began(api, vote, feed, member, liker, refresh):
    like_many(api, liker, range(100, 161))
    refresh()
    first, page = feed(member)
    unread = next(one for one in range(100, 161) if one not in first)

    vote(member, unread)
    like_many(api, liker, range(200, 230))
    refresh()
    second, page = feed(member, page["next"])
    third, page = feed(member, page["next"])

    assert sorted([*first, *second, *third, unread]) == list(range(100, 161))
    assert page["next"] is None


def test_a_cursor_is_its_members_alone(api, feed, member, liker, refresh):
    like_many(api, liker, range(30))
    refresh()
    more = feed(member)[1]["next"]

    assert api(liker).get(more).status_code == 400
    assert api(member).get(more.replace("cursor=", "cursor=A")).status_code == 400


def test_only_seen_marks_tweets_as_shown_and_the_list_refills(api, feed, member, liker, refresh):
    like_many(api, liker, range(210))
    feed(member)
    refresh()
    assert feed(member)[0] == feed(member)[0]

    shown = set()
    for _ in range(11):
        ids, _ = feed(member)
        assert not shown & set(ids)
        shown.update(ids)
        api(member).post("/api/v1/seen", {"tweet_ids": [*map(str, ids), "999"]})
        refresh()
    assert shown == set(range(210))


def test_what_the_feed_leaves_out(api, vote, feed, member, liker, refresh):
    vote(liker, 1, text="Shown", author_handle="fine")
    vote(liker, 2, voted_at=(datetime.now(UTC) - timedelta(days=15)).isoformat())
    vote(liker, 3, text="My own", author_handle="Reader")
    vote(liker, 4, text="Removed")
    vote(liker, 5, author_handle="banned", visibility="unknown")
    vote(liker, 6, text="AND!")
    vote(liker, 7, text="Deleted on X")
    refresh()

    api(member).patch("/api/v1/me", {"x_id": "55", "x_handle": "reader"})
    Tweet.objects.filter(pk=4).update(removed_at=timezone.now())
    Account.objects.filter(handle="banned").update(removed_at=timezone.now())
    Mute.objects.create(member=member, kind="word", text="and")
    Tweet.objects.filter(pk=7).update(verdict=Tweet.Verdict.HIDDEN)

    assert feed(member)[0] == [1]


def test_a_feed_request_takes_four_queries(
    api, feed, member, liker, refresh, django_assert_num_queries
):
    like_many(api, liker, range(100))
    feed(member)
    refresh()

    with django_assert_num_queries(4):
        assert len(feed(member)[0]) == 20
