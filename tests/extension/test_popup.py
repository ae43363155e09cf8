"""The popup: connecting, the feed, and what it says when something is wrong."""

import pytest
from playwright.sync_api import expect

from tests.extension.browser import ROOT
from tests.extension.network import Answer
from tests.extension.x_pages import Post, classic, page, xweb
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


def test_the_feed_takes_votes_and_counts_as_seen_only_what_was_on_screen(
    chromium, voter, new_voter, tweet_ids
):
    friend = new_voter()
    for number in range(24):
        friend.vote(next(tweet_ids), text=f"{MARKUP} {number}", author_handle=f"writer{number}")
    voter.server.run("rebuild")
    first, *_, last = voter.server.feed(voter.token)

    popup = chromium.popup()

    expect(popup.locator("article")).to_have_count(20)
    expect(popup.get_by_text(MARKUP).first).to_be_attached()
    eventually(lambda: first not in voter.server.feed(voter.token))
    assert last in voter.server.feed(voter.token)
    chromium.button(first, -1, popup).click()
    voter.comes_to_have({first: -1})
    expect(popup.locator("article").first).to_have_attribute("data-tweetrate-mark", "-1")
    assert serious_violations(popup) == []
    popup.get_by_role("button", name="Show more").click()
    expect(popup.locator("article").nth(20)).to_be_attached()


@pytest.mark.parametrize(
    "row",
    ["<article><time>1 May</time><p>Words</p></article>", xweb(Post(1, ad=True))],
    ids=["no ids", "all like ads"],
)
def test_a_page_that_cannot_be_read_is_reported_and_left_alone(chromium, row):
    x = chromium.visit(page(row * 3))

    eventually(lambda: chromium.badge() == "!")

    assert "tweetrate" not in x.content()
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
