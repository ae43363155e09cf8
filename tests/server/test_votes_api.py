from datetime import UTC, datetime, timedelta

import pytest

from tweetrate.ratings.models import Claim, Rating, Tweet

BIG = 2**63 - 1


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).isoformat()


@pytest.fixture
def post(api, member):
    return lambda votes, **rest: api(member).post("/api/v1/votes", {"votes": votes, **rest})


def standing(member):
    return dict(member.ratings.values_list("tweet", "value"))


def test_voting_again_replaces_the_first_vote(vote, member):
    vote(member, BIG, 1)
    result = vote(member, BIG, -1)

    assert (result["tweet_id"], result["status"]) == (str(BIG), "stored")
    assert standing(member) == {BIG: -1}


def test_an_older_vote_is_superseded_even_by_a_withdrawal(vote, member):
    vote(member, 7, 0, ago(minutes=1))
    result = vote(member, 7, 1, ago(minutes=2))

    assert (result["status"], result["value"]) == ("superseded", 0)
    assert standing(member) == {7: 0}


def test_a_tie_goes_to_the_later_arrival(vote, post, member):
    moment = ago(minutes=1)
    vote(member, 7, 1, moment)
    vote(member, 7, -1, moment)
    results = post([{"tweet_id": "8", "value": v, "voted_at": moment} for v in (-1, 1)]).json()

    assert standing(member) == {7: -1, 8: 1}
    assert [one["status"] for one in results["results"]] == ["superseded", "stored"]


def test_a_repeat_changes_nothing(vote, member):
    moment = ago(minutes=1)
    first = vote(member, 7, 1, moment, text="Hello")
    Rating.objects.update(tick=1)

    assert vote(member, 7, 1, moment, text="Hello") == first
    assert list(Rating.objects.values_list("tick", flat=True)) == [1]
    assert Tweet.objects.get().likes == 1


def test_a_vote_from_the_future_does_not_outlast_later_ones(vote, member):
    vote(member, 7, 1, ago(days=-400))

    assert vote(member, 7, -1, ago(seconds=0))["status"] == "stored"


def test_sent_at_corrects_a_slow_clock(vote, post, member):
    vote(member, 7, 1, ago(minutes=5))
    post([{"tweet_id": "7", "value": -1, "voted_at": ago(days=3, minutes=1)}], sent_at=ago(days=3))

    rating = member.ratings.get()
    assert rating.value == -1
    assert abs(datetime.now(UTC) - rating.voted_at - timedelta(minutes=1)) < timedelta(seconds=30)


@pytest.mark.parametrize(
    ("field", "bad"),
    [("tweet_id", bad) for bad in (7, 1.8e18, "", "-1", "1e5", "٧", str(BIG + 1), None, [])]
    + [("value", bad) for bad in (2, True, "1", 1.5, None)]
    + [("voted_at", bad) for bad in ("yesterday", 1_700_000_000, {})],
)
def test_a_bad_vote_is_named_and_blocks_no_other(post, member, field, bad):
    response = post([{"tweet_id": "7", "value": 1, field: bad}, {"tweet_id": "8", "value": 1}])

    rejected, stored = response.json()["results"]
    assert (rejected["status"], list(rejected["errors"])) == ("rejected", [field])
    assert stored["status"] == "stored"
    assert standing(member) == {8: 1}


@pytest.mark.parametrize("body", ["[]", "{", '{"votes": 3}', "[" * 100_000, '{"votes": NaN}', ""])
def test_a_bad_body_is_refused_with_a_sentence(api, member, body):
    response = api(member).post("/api/v1/votes", body, content_type="application/json")

    assert response.status_code == 400
    assert isinstance(response.json()["detail"], str)


def test_bad_details_are_cleaned_and_the_vote_counts(api, member):
    body = r"""{"votes": [{"tweet_id": "7", "value": 1, "tweet": {
        "text": "half \ud83d pair\u0000", "visibility": "public", "author_handle": "<b>",
        "links": ["javascript:alert(1)", "https://example.com/a", 5], "retweet_count": -1,
        "pictures": ["https://example.com/a.png", "https://pbs.twimg.com/media/a.jpg"]}}]}"""
    response = api(member).post("/api/v1/votes", body, content_type="application/json")

    assert set(response.json()["results"][0]["dropped"]) == {"author_handle", "retweet_count"}
    tweet = Tweet.objects.get()
    assert (tweet.text, tweet.links) == ("half  pair", "https://example.com/a")
    assert tweet.pictures == "https://pbs.twimg.com/media/a.jpg"


def test_text_past_the_limit_is_dropped_and_the_limit_named(vote, member):
    assert "dropped" not in vote(member, 7, text="é" * 25_000)
    assert "25,000" in vote(member, 8, text="é" * 25_001)["dropped"]["text"]
    assert [len(claim.text) for claim in Claim.objects.order_by("tweet")] == [25_000, 0]


def test_requests_past_a_limit_change_nothing(post, member):
    def votes(count, start=0, **rest):
        return [{"tweet_id": str(start + n), "value": 1, **rest} for n in range(count)]

    too_many, too_large = post(votes(501)), post(votes(200, tweet={"text": "a" * 24_000}))
    assert (too_many.status_code, too_large.status_code) == (413, 413)
    assert "500" in too_many.json()["detail"] and "4 MB" in too_large.json()["detail"]
    assert post(votes(500)).status_code == 200

    too_fast = post(votes(101, start=500))
    assert too_fast.status_code == 429
    assert "600" in too_fast.json()["detail"] and 0 < int(too_fast["Retry-After"]) <= 60
    assert member.ratings.count() == Tweet.objects.count() == 500
    assert post(votes(100, start=500)).status_code == 200


def test_likes_show_from_three_up_and_dislikes_never(vote, make_member):
    a, b, c, d, e = map(make_member, "abcde")
    shown = [
        vote(one, 7, value)["likes"] for one, value in ((a, 1), (b, 1), (c, -1), (d, 1), (e, 1))
    ]

    assert shown == [None, None, None, 3, 4]
    assert [vote(e, 7, -1)["likes"], vote(d, 7, 0)["likes"]] == [3, None]
    assert Tweet.objects.get().likes == 2


def test_own_votes_are_paged_and_then_followed_by_cursor(
    api, vote, make_member, member, monkeypatch
):
    monkeypatch.setattr("tweetrate.ratings.api.PAGE_SIZE", 2)
    vote(make_member("other"), 99)
    for tweet_id, value in ((1, 1), (2, -1), (3, 0), (4, 1)):
        vote(member, tweet_id, value)

    def read(url):
        page = api(member).get(url).json()
        return [(one["tweet_id"], one["value"]) for one in page["results"]], page

    votes, page = read("/api/v1/votes")
    assert votes == [("1", 1), ("2", -1)]
    vote(member, 1, 0)
    votes, page = read(page["next"])
    assert (votes, page["next"]) == ([("4", 1), ("1", 0)], None)
    vote(member, 5, 1, ago(days=30))
    votes, page = read(f"/api/v1/votes?since={page['cursor']}")
    assert votes == [("5", 1)]
    assert read(f"/api/v1/votes?since={page['cursor']}")[0] == []
    assert api(member).get("/api/v1/votes?since=soon").status_code == 400
