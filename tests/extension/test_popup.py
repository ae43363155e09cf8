"""The popup: connecting, the feed, and what it says when something is wrong."""

import pytest
from playwright.sync_api import expect

from tests.extension.browser import ROOT
from tests.extension.network import Answer
from tests.extension.x_pages import Post, classic, page
from tests.support.services import eventually, free_port

MARKUP = "<img src=x onerror=alert(1)> {{ 7 * 7 }}"


def submit_address(chromium, address):
    popup = chromium.popup()
    popup.get_by_label("Your server's address").fill(address)
    popup.get_by_role("button", name="Connect").click()
    return popup


def serious_violations(popup):
    popup.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    found = popup.evaluate("axe.run({ preload: false })")["violations"]
    return [one for one in found if one["impact"] in ("serious", "critical")]


def test_connecting_takes_an_address_and_one_approval(chromium, new_voter, connect):
    voter = new_voter()
    voter.vote(1, -1)

    popup = connect(voter)

    chromium.visit(page(classic(Post(1)), classic(Post(2))))
    expect(chromium.button(1, -1)).to_have_attribute("aria-pressed", "true")
    chromium.button(2).click()
    voter.comes_to_have({1: -1, 2: 1})
    assert popup.evaluate("chrome.permissions.getAll()")["origins"] == ["https://x.com/*"]
    assert set(popup.evaluate("chrome.storage.local.get()")) == {"revision", "taste"}
    expect(popup.locator("#notices")).to_be_empty()


def test_an_address_may_lack_its_scheme_and_name_any_page(chromium, live):
    with chromium.context.expect_page(lambda opened: "login" in opened.url):
        popup = submit_address(chromium, f" 127.0.0.1:{live.port}/library/?q=a ")

    expect(popup.locator("#code")).not_to_be_empty()
    assert serious_violations(popup) == []
    popup.get_by_role("button", name="Cancel").click()
    expect(popup.get_by_label("Your server's address")).to_be_visible()


@pytest.mark.parametrize(
    ("address", "servers"),
    [
        ("tweetrate.example.org", ["https://tweetrate.example.org"]),
        ("http://tweetrate.example.org/", ["http://tweetrate.example.org"]),
        ("10.example.org", ["https://10.example.org"]),
        ("192.168.1.5:8000", ["https://192.168.1.5:8000", "http://192.168.1.5:8000"]),
    ],
)
def test_plain_http_is_guessed_only_for_a_local_address(chromium, address, servers):
    assert chromium.popup().evaluate("address => serversAt(address)", address) == servers


def test_a_wrong_address_gets_its_cause(chromium, network):
    def problem(address):
        return submit_address(chromium, address).get_by_role("alert")

    expect(problem("two words")).to_contain_text("is not a web address")
    expect(problem(f"http://127.0.0.1:{free_port()}")).to_contain_text("Cannot reach")
    network.fault = lambda ex: ex.forward() if ex.command == "OPTIONS" else ex.refuse(200, b"Hello")
    expect(problem(network.url)).to_contain_text("is not a TweetRate server")
    network.fault = lambda exchange: Answer(exchange.forward().status)  # With no CORS headers.
    expect(problem(network.url).get_by_role("button")).to_have_text("Allow access and try again")


def test_the_feed_shows_text_as_text_and_takes_votes(chromium, voter, new_voter, tweet_ids):
    friend = new_voter()
    for number in range(24):
        friend.vote(next(tweet_ids), text=f"{MARKUP} {number}", author_handle=f"writer{number}")
    voter.server.run("rebuild")

    popup = chromium.popup()

    card = popup.locator("article", has_text=MARKUP).first
    tweet_id = int(card.get_by_role("button").first.get_attribute("data-tweetrate-id"))
    expect(popup.locator("article")).to_have_count(20)
    assert popup.locator("article img[onerror]").count() == 0
    chromium.button(tweet_id, -1, popup).click()
    voter.comes_to_have({tweet_id: -1})
    expect(card).to_have_attribute("data-tweetrate-mark", "-1")
    assert serious_violations(popup) == []


def test_only_cards_that_were_on_screen_count_as_seen(chromium, voter, new_voter, tweet_ids):
    friend = new_voter()
    for number in range(24):
        friend.vote(next(tweet_ids), text=f"Tweet {number}", author_handle=f"poet{number}")
    voter.server.run("rebuild")
    first, *_, last = voter.server.feed(voter.token)

    popup = chromium.popup()

    eventually(lambda: first not in voter.server.feed(voter.token))
    assert last in voter.server.feed(voter.token)
    popup.get_by_role("button", name="Show more").click()
    expect(popup.locator("article").nth(20)).to_be_attached()


def test_a_page_that_cannot_be_read_is_reported_and_left_alone(chromium):
    redesigned = "<article><time>1 May</time><p>Some words</p></article>" * 3
    x = chromium.visit(page(redesigned))

    eventually(lambda: chromium.badge() == "!")

    assert x.locator("main").inner_html() == redesigned
    popup = chromium.popup()
    expect(popup.locator("#notices")).to_contain_text("cannot read the tweets on x.com")
    chromium.visit(page(classic(Post(1))))
    expect(popup.locator("#notices")).to_be_empty()
    eventually(lambda: chromium.badge() == "")


def test_a_deleted_tweet_is_no_sign_of_a_redesign(chromium):
    chromium.visit(page("<article>This post was deleted.</article>", signed_in="reader"))

    # The page is judged in the same pass that finds its account.
    eventually(lambda: chromium.ask("status").get("account"))

    assert not chromium.ask("status")["unreadable"]
