"""My taste, accounts to follow, and the taste that the extension downloads."""

import pytest
from django.utils import timezone

from tests.site.reading import words
from tweetrate.accounts.models import Account
from tweetrate.feed.models import Taste


@pytest.fixture
def taste(api, member):
    def download():
        answer = api(member).get("/api/v1/taste").json()
        return {(one["kind"], one["text"]): one["weight"] for one in answer["terms"]}

    return download


@pytest.fixture
def voted(vote, member, refresh):
    for n in range(10):
        text = f"#Mosses by the river https://plants.example.org/{n}"
        vote(member, n, text=text, author_handle="Botanist")
        vote(member, 100 + n, -1, text="#coins going up", author_handle="trader")
    refresh()


def test_the_four_kinds_are_learned_and_shown(site, voted, taste):
    liked = {key for key, weight in taste().items() if weight > 0}
    page = words(site.get("/taste/"))

    assert liked == {
        ("author", "botanist"),
        ("hashtag", "mosses"),
        ("domain", "plants.example.org"),
        ("word", "river"),
    }
    assert page.index("@botanist") < page.index("You tend to dislike") < page.index("@trader")


def test_a_removed_term_goes_at_once_and_can_come_back(site, voted, taste, member, refresh):
    site.post("/taste/terms/", {"remove": "@botanist"})
    assert ("author", "botanist") not in taste()

    refresh()
    assert "@botanist" not in dict(Taste.objects.get(member=member).terms)

    site.post("/taste/terms/", {"restore": "@botanist"})
    refresh()
    assert taste()["author", "botanist"] > 0


def test_only_a_learned_term_can_be_removed(site, member):
    response = site.post("/taste/terms/", {"remove": "x" * 999}, follow=True)

    assert "no longer in your taste" in words(response)
    assert not member.ignored_terms.exists()


def test_a_new_mute_is_downloaded_at_once_and_beats_the_taste(site, api, member, voted, taste):
    site.post("/taste/mutes/", {"mute": "#MOSSES"})

    mutes = api(member).get("/api/v1/taste").json()["mutes"]

    assert mutes == [{"kind": "hashtag", "text": "mosses"}]
    assert ("hashtag", "mosses") not in taste()


def test_a_new_member_has_no_taste(site, api, member):
    assert api(member).get("/api/v1/taste").json() == {"terms": [], "mutes": []}
    assert "Nothing learned yet" in words(site.get("/taste/"))
    assert "Nobody to suggest yet" in words(site.get("/follow/"))


def test_suggestions_lose_removed_muted_and_followed_accounts(site, api, vote, member, refresh):
    handles = ["kept", "removed", "muted", "followed"]
    for n, handle in enumerate(handles * 3):
        vote(member, n, text="Words", author_handle=handle)
    refresh()
    assert words(site.get("/follow/")).count("You liked 3 of its tweets") == 4

    Account.objects.filter(handle="removed").update(removed_at=timezone.now())
    site.post("/taste/mutes/", {"mute": "@muted"})
    api(member).put("/api/v1/follows", {"follows": [{"id": "77", "handle": "Followed"}]})

    page = site.get("/follow/").text
    assert [handle for handle in handles if f"x.com/{handle}" in page] == ["kept"]
