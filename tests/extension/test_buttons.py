"""Voting on x.com, through to the server's database."""

import pytest
from playwright.sync_api import expect

from tests.extension.test_readers import expected_of, samples
from tests.extension.x_pages import (
    Post,
    account_id,
    classic,
    classic_json,
    page,
    photo_viewer,
    relay_records,
    timeline,
    xweb,
    xweb_json,
)
from tests.support.services import eventually

both_clients = pytest.mark.parametrize("client", [classic, xweb])


def ids_with_buttons(x):
    likes = x.locator('[data-tweetrate-vote="1"]')
    return likes.evaluate_all("all => all.map(one => one.dataset.tweetrateId)")


def details_sent(chromium, network, tweet_id):
    count = len(network.batches)
    chromium.button(tweet_id).first.click()
    return eventually(lambda: network.batches[count:])[0][0]["tweet"]


@pytest.mark.parametrize("sample", samples("html-*/*.html"))
def test_saved_pages_get_buttons_on_all_but_ads(chromium, sample):
    x = chromium.visit(sample.read_text())

    wanted = [tweet["id"] for tweet in expected_of(sample)["tweets"] if not tweet["is_ad"]]
    in_viewer = wanted[:1] if "photo-modal" in sample.name else []
    eventually(lambda: ids_with_buttons(x) == in_viewer + wanted, seconds=10)


@both_clients
def test_before_connecting_a_click_offers_to_connect(chromium, client):
    x = chromium.visit(page(client(Post(1, quote=Post(2))), client(Post(3, ad=True))))

    chromium.button(1).click()

    assert ids_with_buttons(x) == ["1"]
    with chromium.context.expect_page() as opened:
        x.get_by_role("button", name="Connect").click()
    expect(opened.value.get_by_label("Your server's address")).to_be_visible()
    expect(chromium.button(1)).to_have_attribute("aria-pressed", "false")


@both_clients
def test_a_vote_is_cast_flipped_and_withdrawn_unheard_by_the_page(chromium, voter, client):
    x = chromium.visit(page(client(Post(1))))
    x.evaluate("""() => { for (const type of ["click", "pointerdown", "keydown"])
        document.addEventListener(type, () => document.title = "heard") }""")

    chromium.button(1).click()
    expect(x.locator("article")).to_have_attribute("data-tweetrate-mark", "1")
    voter.comes_to_have({1: 1})
    chromium.button(1, -1).press("Enter")
    expect(chromium.button(1, -1)).to_have_attribute("aria-pressed", "true")
    voter.comes_to_have({1: -1})
    chromium.button(1, -1).press("Space")
    voter.comes_to_have({1: 0})

    expect(x.locator("[data-tweetrate-mark], [aria-pressed=true]")).to_have_count(0)
    assert x.title() == "X"


def test_clicks_that_the_page_makes_up_are_ignored(chromium, voter):
    x = chromium.visit(page(classic(Post(1)), classic(Post(2))))

    chromium.button(1).evaluate("button => button.click()")
    chromium.button(1, -1).evaluate("""button => {
        button.id = "target";
        const label = Object.assign(document.createElement("label"), { htmlFor: "target" });
        document.body.appendChild(label).click();
    }""")
    chromium.button(2).evaluate("button => button.dataset.tweetrateId = '3'")
    x.locator('[data-tweetrate-vote="1"]').last.click()

    voter.comes_to_have({2: 1})


@both_clients
def test_a_reused_row_follows_its_new_tweet(chromium, voter, client):
    x = chromium.visit(page(client(Post(1))))
    chromium.button(1).click()
    expect(x.locator("[data-tweetrate-mark]")).to_have_count(1)
    reuse = """([old, next]) => {
        for (const name of ["href", "data-href"])
            for (const link of document.querySelectorAll(`[${name}]`))
                link.setAttribute(name, link.getAttribute(name).replace(old, next));
    }"""

    x.evaluate(reuse, ["1", "2"])
    expect(chromium.button(2)).to_have_attribute("aria-pressed", "false")
    expect(x.locator("[data-tweetrate-mark]")).to_have_count(0)
    chromium.button(2, -1).click()
    voter.comes_to_have({1: 1, 2: -1})
    x.evaluate(reuse, ["2", "1"])

    expect(chromium.button(1)).to_have_attribute("aria-pressed", "true")


def test_rows_that_arrive_later_or_are_redrawn_get_one_pair_of_buttons(chromium):
    x = chromium.visit(page(classic(Post(1))))
    expect(chromium.button(1)).to_have_count(1)

    rows = "".join(classic(Post(number)) for number in range(2, 61))
    x.locator("main").evaluate("(main, rows) => main.innerHTML += rows", rows)
    chromium.button(60).evaluate("button => button.parentElement.remove()")

    eventually(lambda: ids_with_buttons(x) == [str(number) for number in range(1, 61)], seconds=10)


def test_the_photo_viewer_votes_with_the_thread_beside_it(chromium, voter, network):
    post = Post(1, "A fox")
    chromium.visit(page(photo_viewer(post), classic(post)), f"{post.path}/photo/1")

    assert details_sent(chromium, network, 1)["text"] == "A fox"
    expect(chromium.x.locator("[aria-pressed=true]")).to_have_count(2)


def test_a_vote_counts_when_only_the_id_can_be_read(chromium, voter):
    chromium.visit(page('<article><a href="/i/status/1">?</a></article>'))

    chromium.button(1).click()

    voter.comes_to_have({1: 1})


def test_the_response_completes_the_vote_and_nothing_else_is_sent(chromium, voter, network):
    post = Post(20, "Clipped…", reposter="passer")
    chromium.visit(page(classic(post), classic(Post(30, "Only read"))))
    entities = {"hashtags": [{"text": "Moss"}], "urls": [{"expanded_url": "https://example.org/"}]}
    note = {"text": "The whole text & more #Moss", "entity_set": entities}
    legacy = {
        "created_at": "Fri May 01 11:00:00 +0000 2026",
        "extended_entities": {"media": [{"media_url_https": "https://pbs.twimg.com/media/a.jpg"}]},
        "quoted_status_id_str": "5",
    }
    row = classic_json(
        post,
        legacy,
        note_tweet={"note_tweet_results": {"result": note}},
        edit_control={"initial_tweet_id": "19"},
    )

    assert chromium.load(timeline(row)) == timeline(row)

    assert network.requests == []
    assert details_sent(chromium, network, 19) == {
        "text": "The whole text & more #Moss",
        "author_id": account_id("writer"),
        "author_handle": "writer",
        "author_name": "Writer",
        "retweeter_id": account_id("passer"),
        "retweeter_handle": "passer",
        "retweet_count": 1204,
        "posted_at": "2026-05-01T11:00:00.000Z",
        "hashtags": ["Moss"],
        "links": ["https://example.org/"],
        "pictures": ["https://pbs.twimg.com/media/a.jpg"],
        "quoted_id": "5",
        "visibility": "public",
    }
    voter.comes_to_have({19: 1})
    claims = voter.server.query(f"SELECT text FROM ratings_claim WHERE member_id = {voter.pk}")
    assert claims == [("The whole text & more #Moss",)]
    assert voter.call("GET", "me")["extension_version"]


@pytest.mark.parametrize("source", ["fetch", "store"])
def test_the_newer_client_tells_of_reposts_ads_and_locks_in_json(chromium, voter, network, source):
    posts = [Post(1, "Original", reposter="passer"), Post(2, protected=True), Post(3, ad=True)]
    rows = [xweb_json(post) for post in posts]
    x = chromium.visit(page())
    if source == "fetch":
        chromium.load(timeline(*rows), by="fetch")
    else:
        records = {}
        for row in rows:
            relay_records(row, records)
        x.evaluate(
            """records => {
                const source = { getRecordIDs: () => Object.keys(records), get: id => records[id] };
                const relayEnvironment = { getStore: () => ({ getSource: () => source }) };
                const matches = [{}, { context: { relayEnvironment } }];
                window.__TSR_ROUTER__ = { state: { matches } };
            }""",
            records,
        )

    shown = "".join(xweb(Post(post.id, "Übersetzt")) for post in posts)
    x.locator("main").evaluate("(main, rows) => main.innerHTML = rows", shown)

    eventually(lambda: ids_with_buttons(x) == ["1", "2"], seconds=10)
    sent = details_sent(chromium, network, 1)
    assert (sent["text"], sent["retweeter_handle"]) == ("Original", "passer")
    assert sent["visibility"] == "public"
    author = {"author_id": account_id("writer"), "author_handle": "writer"}
    assert details_sent(chromium, network, 2) == {**author, "visibility": "protected"}


def test_a_lock_in_the_markup_outweighs_the_response(chromium, voter, network):
    chromium.visit(page(classic(Post(1, "Secret", protected=True))))
    chromium.load(timeline(classic_json(Post(1, "Secret"))))

    sent = details_sent(chromium, network, 1)

    assert sent["visibility"] == "protected"
    assert "Secret" not in str(sent)


def test_likes_show_from_three_and_come_back_with_no_request(
    chromium, voter, network, new_voter, tweet_ids
):
    popular, quiet = next(tweet_ids), next(tweet_ids)
    for others, tweet_id in [(2, popular), (1, quiet)]:
        for _ in range(others):
            new_voter().vote(tweet_id)
    x = chromium.visit(page(classic(Post(popular)), classic(Post(quiet))))
    chromium.button(quiet).click()
    chromium.button(popular).click()
    expect(x.locator(".tweetrate-likes")).to_have_text(["3", ""])
    chromium.ask("syncNow")
    network.requests.clear()

    chromium.kill_worker()
    x.reload()

    expect(x.locator(".tweetrate-likes")).to_have_text(["3", ""])
    expect(x.locator('[data-tweetrate-mark="1"]')).to_have_count(2)
    assert network.requests == []


def test_marks_follow_the_members_other_device(chromium, voter):
    chromium.visit(page(classic(Post(1)), classic(Post(2))))
    chromium.button(1).click()
    voter.comes_to_have({1: 1})
    chromium.ask("syncNow")

    voter.vote(1, 0)
    voter.vote(2, -1)
    chromium.set_state("pull", {"query": "?since=forgotten", "at": 0})
    chromium.inside.evaluate("chrome.alarms.create('early', { when: Date.now() })")

    expect(chromium.button(2, -1)).to_have_attribute("aria-pressed", "true")
    expect(chromium.button(1)).to_have_attribute("aria-pressed", "false")


def test_a_long_history_arrives_page_by_page(chromium, voter):
    voter.server.query(
        """WITH RECURSIVE n(i) AS (SELECT 70001 UNION ALL SELECT i + 1 FROM n WHERE i < 71200)
           INSERT INTO ratings_tweet (id) SELECT i FROM n"""
    )
    voter.server.query(
        f"""INSERT INTO ratings_rating (member_id, tweet_id, value, voted_us, stored_us)
            SELECT {voter.pk}, id, 1, id, id FROM ratings_tweet WHERE id BETWEEN 70001 AND 71200"""
    )

    chromium.ask("syncNow")

    marks = chromium.ask("marks", ["70001", "71200", "71201"])
    assert [mark["value"] for mark in marks] == [1, 1, 0]
