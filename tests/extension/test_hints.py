"""Hints on x.com, from the taste and mutes that the server holds."""

import pytest
from playwright.sync_api import expect

from tests.extension.x_pages import Post, classic, page, xweb

OPACITY = """part => {
    let opacity = 1;
    for (; part; part = part.parentElement) opacity *= getComputedStyle(part).opacity;
    return opacity;
}"""


@pytest.fixture
def muting(chromium, voter):
    voter.server.query(
        f"INSERT INTO feed_mute (member_id, kind, text) VALUES ({voter.pk}, 'word', 'spoiler')"
    )
    chromium.ask("syncNow")


def test_twenty_votes_teach_hints_that_cost_no_request(chromium, voter, network, tweet_ids):
    places = ["river", "forest", "garden", "valley", "harbour"] * 2
    for number, place in enumerate(places):
        voter.vote(next(tweet_ids), text=f"#mosses by the {place}", author_handle="botanist")
        voter.vote(next(tweet_ids), -1, text=f"#coins, {place} {number}", author_handle="trader")
    voter.server.run("rebuild")
    chromium.ask("syncNow")
    network.requests.clear()

    posts = [Post(1, "New #mosses", "botanist"), Post(2, "New #coins", "trader"), Post(3, "Rain")]
    liked, disliked, unsure = chromium.visit(page(*map(classic, posts))).locator("article").all()

    expect(liked.get_by_role("note")).to_contain_text("#mosses")
    expect(liked).to_have_attribute("data-tweetrate-hint", "like")
    expect(disliked.get_by_role("note")).to_contain_text("You tend to dislike")
    expect(disliked).to_have_attribute("data-tweetrate-hint", "dim")
    expect(unsure.get_by_role("note")).to_have_count(0)
    assert network.requests == []


@pytest.mark.parametrize("client", [classic, xweb])
def test_a_muted_tweet_is_dimmed_until_one_click_reveals_it(chromium, muting, client):
    x = chromium.visit(page(client(Post(1, "SPOILER: it sinks")), client(Post(2, "Spoilers"))))
    note, text = x.get_by_role("note"), x.get_by_text("it sinks")

    expect(note).to_contain_text(["You muted “spoiler”"])
    assert text.evaluate(OPACITY) < 0.3
    assert note.evaluate(OPACITY) == 1
    note.get_by_role("button", name="Show").click()

    expect(note).to_have_count(0)
    assert text.evaluate(OPACITY) == 1


def test_hints_can_be_switched_off_and_on(chromium, muting):
    x = chromium.visit(page(classic(Post(1, "A spoiler"))))
    expect(x.get_by_role("note")).to_have_count(1)
    popup = chromium.popup()
    popup.get_by_text("Settings").click()

    popup.get_by_label("Show hints on x.com").click()
    expect(x.locator("[data-tweetrate-hint], .tweetrate-note")).to_have_count(0)
    popup.get_by_label("Show hints on x.com").click()
    expect(x.get_by_role("note")).to_have_count(1)
