import pytest

from tests.site.reading import tweets, words
from tweetrate.accounts.models import Activity
from tweetrate.base.clock import now_us
from tweetrate.feed.pasting import tweets_named

ID = 1790000000000000001


@pytest.mark.parametrize(
    ("pasted", "handle"),
    [
        (f"https://x.com/Some_One/status/{ID}", "Some_One"),
        (f"https://twitter.com/ann/status/{ID}?s=20&t=aB-3", "ann"),
        (f"http://mobile.twitter.com/ann/statuses/{ID}/", "ann"),
        (f"https://www.x.com/ann/status/{ID}/photo/1", "ann"),
        (f"https://mobile.x.com/i/web/status/{ID}", ""),
        (f"https://x.com/i/status/{ID}#m", ""),
        (f"https://twitter.com/#!/ann/status/{ID}", "ann"),
        (f"  X.com/ann/status/{ID}\n", "ann"),
        (f"Ann on X: “見て”https://fxtwitter.com/ann/status/{ID}.", "ann"),
    ],
)
def test_every_spelling_of_a_tweets_address(pasted, handle):
    assert tweets_named(pasted) == {ID: handle}


@pytest.mark.parametrize(
    "pasted",
    [
        "https://x.com/ann",
        "https://t.co/abc",
        f"https://netflix.com/ann/status/{ID}",
        f"https://x.com.example.org/ann/status/{ID}",
        f"https://x.com/ann/status/{ID}00",
        f"https://x.com/ann/status/{2**63}",
    ],
)
def test_anything_else_is_refused_and_kept_in_the_box(site, member, pasted):
    response = site.post("/library/", {"url": pasted, "value": 1})

    assert "That is not a tweet’s link" in words(response)
    assert f'value="{pasted}"' in response.text
    assert not member.ratings.exists()


def test_pasting_votes_and_claims_only_the_handle(site, member):
    fields = {"url": f"https://x.com/Ann/status/{ID}?s=20", "value": -1}

    response = site.post("/library/", fields, follow=True)

    assert tweets(response) == [ID]
    assert "Disliked 1 tweet." in words(response)
    assert member.ratings.get().value == -1
    claim = member.claims.get()
    assert (claim.author_handle, claim.visibility, claim.text) == ("Ann", "unknown", "")
    assert claim.tweet.author_handle == ""


def test_pasting_keeps_the_text_that_the_extension_sent(site, vote, member):
    vote(member, ID, text="The whole text", author_handle="ann")

    response = site.post("/library/", {"url": f"x.com/i/status/{ID}", "value": -1}, follow=True)

    assert "The whole text" in words(response)


def test_pasting_does_not_make_a_protected_vote_count(site, vote, member):
    vote(member, ID, visibility="protected")

    site.post("/library/", {"url": f"x.com/ann/status/{ID}", "value": 1})

    assert member.ratings.get().tweet.likes == 0


def test_pasting_obeys_the_limit_on_votes(site, member):
    Activity.objects.create(member=member, minute_began_us=now_us(), minute_votes=600)

    response = site.post("/library/", {"url": f"x.com/i/status/{ID}", "value": 1})

    assert "up to 600 votes a minute" in words(response)
    assert not member.ratings.exists()
