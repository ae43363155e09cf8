import pytest

from tweetrate.feed.selectors import Place, cards_for
from tweetrate.ratings.models import Claim, Tweet


@pytest.fixture
def group(make_member):
    return list(map(make_member, "abcd"))


def seen_by(member, place=Place.OWN):
    return [(card.text, card.author_handle) for card in cards_for(member.pk, [7], place)]


def test_others_see_the_majority_and_the_earliest_on_a_tie(vote, group, member):
    a, b, c, _ = group
    vote(a, 7, text="forged", author_handle="one")
    vote(b, 7, text="true", author_handle="two")
    assert seen_by(member) == [("forged", "one")]

    vote(c, 7, -1, text="true", author_handle="two", retweet_count=9)
    assert seen_by(member) == [("true", "two")]
    assert seen_by(a) == [("forged", "one")]


def test_true_text_does_not_carry_a_forged_link(vote, group, member):
    for sender, site in zip(group, ("forged", "true", "true"), strict=False):
        vote(sender, 7, text="Read this", links=[f"https://{site}.example"])

    assert next(cards_for(member.pk, [7], Place.OWN)).links == ["https://true.example"]


def test_text_of_unknown_visibility_is_for_its_sender_alone(vote, group, member):
    vote(group[0], 7, text="perhaps private", author_handle="one", visibility="unknown")

    assert seen_by(group[0]) == [("perhaps private", "one")]
    assert seen_by(member, Place.FEED) == [("", "")]


def test_a_protected_vote_keeps_no_text_and_recommends_nothing(vote, group, member):
    vote(group[0], 7, text="secret", pictures=["https://pbs.twimg.com/a"], visibility="protected")
    vote(group[0], 7, -1)
    vote(group[0], 7, 1, text="secret", visibility="unknown")

    assert list(Claim.objects.values_list("text", "pictures")) == [("", "")]
    assert Tweet.objects.get().likes == 0
    assert seen_by(member, Place.FEED) == []


def test_a_protected_label_turns_others_copies_into_the_bare_link(vote, group, member):
    a, b, c, _ = group
    vote(a, 7, text="once public", author_handle="one")
    vote(b, 7, visibility="protected")
    vote(c, 7, text="once public", author_handle="one")

    assert seen_by(member, Place.FEED) == [("", "")]
    assert seen_by(a) == [("once public", "one")]


def test_a_poorer_claim_does_not_replace_a_richer_one(vote, member):
    vote(member, 7, text="All of it")
    vote(member, 7, -1, text="All of…", visibility="unknown")
    vote(member, 7, 1, author_handle="one")

    assert Claim.objects.get().text == Tweet.objects.get().text == "All of it"
