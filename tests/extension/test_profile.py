"""The member's X account and follows are sent with their consent, and not before."""

from playwright.sync_api import expect

from tests.extension.x_pages import account_id, page, timeline, user_json, user_row
from tests.support.services import eventually


def show_own_profile(chromium, handle, tweets):
    chromium.visit(page(signed_in=handle), f"/{handle}")
    chromium.load({"data": {"user": {"result": user_json(handle, tweets=tweets)}}}, "UserByName")
    eventually(lambda: chromium.ask("status").get("account", {}).get("tweets") == tweets)
    chromium.ask("syncNow")


def profile(voter):
    me = voter.call("GET", "me")
    return me["x_id"], me["x_handle"], me["tweets_published"]


def test_consent_covers_one_account_and_can_be_taken_back(chromium, voter):
    show_own_profile(chromium, "reader", 40)
    assert profile(voter) == (None, None, None)
    popup = chromium.popup()
    popup.get_by_text("Settings").click()

    popup.get_by_label("Link my X account @reader").click()

    eventually(lambda: profile(voter) == (account_id("reader"), "reader", 40))
    show_own_profile(chromium, "reader", 41)
    show_own_profile(chromium, "private", 7)
    assert profile(voter) == (account_id("reader"), "reader", 41)
    popup.get_by_label("Link my X account @reader").click()
    eventually(lambda: profile(voter) == (None, None, None))


def test_the_classic_store_tells_the_tweet_count_on_any_page(chromium):
    x = chromium.visit(page('<div id="react-root"></div>'))

    x.evaluate("""() => {
        const entities = { 77: { screen_name: "Reader", statuses_count: 9 } };
        const store = { getState: () => ({ entities: { users: { entities } } }) };
        const current = { child: { memoizedProps: {}, child: { memoizedProps: { store } } } };
        document.getElementById("react-root").__reactContainer$a1 = { stateNode: { current } };
        document.querySelector("nav").innerHTML =
            '<a data-testid="AppTabBar_Profile_Link" href="/Reader"></a>';
    }""")

    account = eventually(lambda: chromium.ask("status").get("account"))
    assert account == {"id": "77", "handle": "Reader", "tweets": 9}


def test_one_click_adds_the_accounts_that_the_own_following_page_loaded(chromium, voter, network):
    voter.call("PUT", "follows", {"follows": [{"id": "5", "handle": "earlier"}]})
    own_id = account_id("reader")
    chromium.context.add_cookies(
        [{"name": "twid", "value": f"u%3D{own_id}", "url": "https://x.com"}]
    )
    x = chromium.visit(page(signed_in="Reader"), "/reader/following")
    chromium.load(timeline(user_row("first"), user_row("second")), "Following", userId=own_id)
    chromium.load(timeline(user_row("second"), user_row("third")), "Following", userId=own_id)
    chromium.load(timeline(user_row("stranger")), "Following", userId="6")
    chromium.load(timeline(user_row("suggested")), "SidebarUserRecommendations")
    chromium.load(timeline(user_row("fan")), "Followers", userId=own_id)
    offer = x.get_by_role("button", name="Send 3 accounts to TweetRate")
    expect(offer).to_be_visible()
    assert network.requests == []

    offer.click()

    expect(x.get_by_role("status")).to_have_text("Sent 3 accounts to TweetRate.")
    followed = voter.server.query(
        f"""SELECT handle FROM accounts_following JOIN accounts_account a ON a.id = followed_id
            WHERE member_id = {voter.pk}"""
    )
    assert {handle for (handle,) in followed} == {"earlier", "first", "second", "third"}
    x.evaluate("history.pushState(null, '', '/other/following'); document.body.append('moved')")
    expect(x.get_by_role("status")).to_have_count(0)
