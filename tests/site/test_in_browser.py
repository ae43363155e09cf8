"""The pages' scripts, in Chromium. The page's clock is moved by hand, so nothing waits."""

import pytest
from playwright.sync_api import expect

from tests.support.services import eventually
from tweetrate.accounts.models import Activity
from tweetrate.base.clock import MINUTE, now_us
from tweetrate.ratings.models import Rating, Tweet


@pytest.fixture
def feed(transactional_db, tab, site_url, sign_in, member, others, api, refresh):
    details = {
        str(n): {"text": f"Tweet {n}", "author_handle": f"writer{n % 2}", "visibility": "public"}
        for n in range(1, 31)
    }
    likes = [{"tweet_id": key, "value": 1, "tweet": tweet} for key, tweet in details.items()]
    api(others[0]).post("/api/v1/votes", {"votes": likes})
    Activity.objects.create(member=member, active_us=now_us(), read_us=now_us())
    refresh()
    sign_in(member)
    tab.clock.install(time=0)
    tab.clock.pause_at(60)
    tab.goto(site_url)
    return tab


def listed(tab):
    return tab.locator(".card").evaluate_all("cards => cards.map(card => +card.dataset.tweet)")


def votes(member):
    return dict(member.ratings.values_list("tweet", "value"))


def test_voting_and_undoing_by_keyboard(feed, member):
    first, second = listed(feed)[:2]
    status = feed.get_by_role("status")

    for key in "jljd":
        feed.keyboard.press(key)
    expect(status).to_have_text("Disliked.")
    expect(feed.get_by_text(f"Tweet {second}", exact=True)).to_be_hidden()
    assert votes(member) == {first: 1, second: -1}

    for key in "ukdu":
        feed.keyboard.press(key)
    expect(status).to_have_text("Liked.")
    expect(feed.get_by_text(f"Tweet {second}", exact=True)).to_be_visible()
    expect(feed.get_by_role("button", name="Like", pressed=True)).to_have_count(1)
    assert votes(member) == {first: 1, second: 0}


def test_an_undo_does_not_turn_an_archives_like_into_one_that_others_get(
    transactional_db, tab, site_url, sign_in, member
):
    tweet = Tweet.objects.create(id=1)
    member.ratings.create(tweet=tweet, value=1, reach=Rating.Reach.ARCHIVE, voted_us=1, stored_us=1)
    sign_in(member)
    tab.goto(f"{site_url}/library/")

    for key in "jdu":
        tab.keyboard.press(key)

    expect(tab.get_by_role("status")).to_have_text("There is nothing to undo.")
    assert votes(member) == {1: -1}


def test_a_vote_that_fails_is_not_shown_as_cast(feed, member):
    like, status = feed.get_by_role("button", name="Like").first, feed.get_by_role("status")
    feed.context.set_offline(True)
    like.click()
    expect(status).to_contain_text("cannot be reached")

    feed.context.set_offline(False)
    feed.context.clear_cookies(name="sessionid")
    like.click()

    expect(status).to_contain_text("You are signed out")
    expect(like).to_have_attribute("aria-pressed", "false")
    assert votes(member) == {}


def test_only_tweets_that_stayed_on_screen_are_seen(feed, member):
    order = listed(feed)
    feed.clock.run_for(600)
    feed.locator(".card").nth(8).evaluate("card => card.scrollIntoView()")

    feed.clock.run_for(4000)

    seen = set(eventually(lambda: list(member.seen.values_list("tweet", flat=True))))
    assert set(order[8:11]) <= seen <= set(order[8:13])


def test_the_list_grows_to_its_end(feed):
    feed.locator(".card").last.scroll_into_view_if_needed()

    expect(feed.get_by_text("That’s all for now")).to_be_attached()
    assert sorted(listed(feed)) == list(range(1, 31))


def test_a_newer_list_comes_in_below_the_screen(feed, member, others, vote, refresh):
    before = listed(feed)
    feed.get_by_role("button", name="Like").first.click()
    expect(feed.get_by_role("status")).to_have_text("Liked.")
    for voter in others:
        vote(voter, before[0])
        vote(voter, 99, text="Just in")
    refresh()

    feed.clock.run_for(1500)

    expect(feed.get_by_text("Just in")).not_to_be_in_viewport()
    expect(feed.get_by_text("Just in")).to_be_attached()
    after = listed(feed)
    assert after[: after.index(99)] == before[: after.index(99)]
    assert 3 <= after.index(99) <= 5
    assert len(set(after)) == len(after)


def test_an_open_page_counts_as_reading(feed, member):
    with feed.expect_response("**/api/v1/seen"):
        feed.clock.run_for(2000)
    Activity.objects.update(read_us=now_us() - 4 * MINUTE)

    feed.clock.run_for(45_000)

    eventually(lambda: Activity.objects.get(member=member).read_us > now_us() - MINUTE)


def test_muting_from_a_card_and_undoing(feed, member):
    feed.get_by_label("Mute or report").first.click()
    feed.get_by_role("button", name="Mute @writer").click()

    expect(feed.locator(".card .text:visible")).to_have_count(10)
    assert member.mutes.get().kind == "author"

    feed.get_by_role("button", name="Undo").click()

    expect(feed.locator(".card.muted")).to_have_count(0)
    assert not member.mutes.exists()


def test_mutes_are_edited_in_place_on_a_phone(feed, member):
    feed.set_viewport_size({"width": 360, "height": 740})
    feed.get_by_role("button", name="More", exact=True).click()
    expect(feed.get_by_role("link", name="Accounts to follow")).to_be_in_viewport()
    feed.get_by_role("link", name="My taste").click()
    box = feed.get_by_label("Never show me")

    box.press_sequentially("#two words\n")
    expect(feed.get_by_role("status")).to_contain_text("A hashtag is one word")
    expect(box).to_have_value("#two words")
    box.fill("Dull Junk")
    box.press("Enter")
    expect(box).to_have_value("")
    expect(box).to_be_focused()
    feed.get_by_label("Unmute dull junk").click()

    expect(feed.get_by_role("status")).to_have_text("Unmuted dull junk.")
    assert not member.mutes.exists()
