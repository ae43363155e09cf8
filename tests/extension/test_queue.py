"""No fault loses a vote, doubles it, or sends it to the wrong place."""

import json
import shutil
import threading
import time

import pytest
from playwright.sync_api import expect

from tests.extension.browser import EXTENSION
from tests.extension.network import Answer
from tests.extension.x_pages import Post, classic, page
from tests.support.services import eventually

PORTAL = b"<h1>Welcome to the hotel's network</h1>"
FAULTS = {
    "a 500": lambda exchange: exchange.refuse(500),
    "a proxy's bare 502": lambda exchange: Answer(502),
    "a portal's page": lambda exchange: exchange.refuse(200, PORTAL),
    "a portal's JSON": lambda exchange: exchange.refuse(200, b'{"results": []}'),
    "a portal's redirect": lambda exchange: exchange.refuse(307, Location="/portal"),
    "a lost request": lambda exchange: None,
    "a lost answer": lambda exchange: exchange.forward() and None,
}


def vote(chromium, *tweet_ids, value=1):
    chromium.visit(page(*(classic(Post(tweet_id)) for tweet_id in tweet_ids)))
    for tweet_id in tweet_ids:
        chromium.button(tweet_id, value).click()
        expect(chromium.button(tweet_id, value)).to_have_attribute("aria-pressed", "true")


def trouble(chromium):
    return eventually(lambda: chromium.ask("status").get("trouble"), pause=0.03)


def drained(chromium):
    return eventually(lambda: chromium.ask("status")["waiting"] == 0, pause=0.03)


def shift_clock(chromium, hours):
    """The worker's clock, which dates the votes."""
    chromium.ask("status")
    chromium.context.service_workers[-1].evaluate(
        """shift => {
            const Real = (globalThis.RealDate ??= Date);
            globalThis.Date = class extends Real {
                constructor(time = Date.now()) { super(time); }
                static now() { return Real.now() + shift; }
            };
        }""",
        hours * 3_600_000,
    )


@pytest.mark.parametrize("hours", [-48, 48])
def test_a_wrong_clock_neither_misdates_a_vote_nor_loses_its_change(chromium, voter, hours):
    shift_clock(chromium, hours)
    try:
        vote(chromium, 1)
        drained(chromium)
        query = f"SELECT voted_us FROM ratings_rating WHERE member_id = {voter.pk}"
        assert voter.server.query(query)[0][0] / 1e6 == pytest.approx(time.time(), abs=600)

        chromium.context.set_offline(True)
        vote(chromium, 1, value=-1)
        trouble(chromium)
    finally:
        shift_clock(chromium, 0)
    chromium.context.set_offline(False)

    voter.comes_to_have({1: -1})


@pytest.mark.parametrize("fault", FAULTS)
def test_a_vote_outlasts(chromium, voter, network, fault, tweet_ids):
    tweet_id = next(tweet_ids)
    network.on_votes(FAULTS[fault])
    vote(chromium, tweet_id)
    trouble(chromium)
    assert chromium.ask("status")["waiting"] == 1
    assert chromium.badge() == "1"

    network.mend()
    chromium.ask("syncNow")

    assert voter.ratings() == {tweet_id: 1}
    assert voter.server.query(f"SELECT likes FROM ratings_tweet WHERE id = {tweet_id}") == [(1,)]
    assert (chromium.ask("status")["waiting"], chromium.badge()) == (0, "")
    assert not any("portal" in request for request in network.requests)


def test_offline_votes_go_out_together_and_the_last_word_counts(chromium, voter, network):
    chromium.context.set_offline(True)
    vote(chromium, 1, 2, 3)
    vote(chromium, 2, value=-1)
    expect(chromium.popup().get_by_role("status")).to_contain_text("3 votes waiting")

    chromium.context.set_offline(False)

    voter.comes_to_have({1: 1, 2: -1, 3: 1})
    assert [len(batch) for batch in network.batches] == [3]


def test_an_offline_vote_yields_to_a_later_one_from_another_device(chromium, voter):
    chromium.context.set_offline(True)
    vote(chromium, 1)
    voter.vote(1, -1)

    chromium.context.set_offline(False)

    expect(chromium.button(1, -1)).to_have_attribute("aria-pressed", "true")
    assert voter.ratings() == {1: -1}


def test_retries_come_by_themselves_and_ever_more_slowly(chromium, voter, network):
    network.on_votes(FAULTS["a 500"])
    vote(chromium, 1)
    first = trouble(chromium)

    eventually(lambda: trouble(chromium)["failures"] > first["failures"])

    assert trouble(chromium)["waitMs"] > first["waitMs"] >= 1000


def test_retry_after_is_obeyed_even_when_the_member_insists(chromium, voter, network):
    network.on_votes(lambda exchange: exchange.refuse(429, Retry_After="60"))
    vote(chromium, 1)
    waiting = trouble(chromium)
    network.mend()

    vote(chromium, 2)
    chromium.ask("syncNow")
    assert (len(network.batches), waiting["waitMs"]) == (1, 60_000)

    chromium.set_state("trouble", {**waiting, "at": waiting["at"] - 60_000})
    chromium.ask("syncNow")
    assert voter.ratings() == {1: 1, 2: 1}


def test_a_413_halves_the_batch_and_at_last_drops_the_details(chromium, voter, network):
    network.on_votes(lambda ex: ex.refuse(413) if len(ex.body) > 2000 else ex.forward())
    chromium.context.set_offline(True)
    for tweet_id, length in [(1, 500), (2, 500), (3, 5000), (4, 500)]:
        chromium.ask("press", str(tweet_id), 1, {"text": "a" * length, "visibility": "public"})
    chromium.context.set_offline(False)

    chromium.ask("syncNow")

    assert voter.ratings() == {1: 1, 2: 1, 3: 1, 4: 1}
    assert [len(batch) for batch in network.batches] == [4, 2, 2, 1, 1, 1]
    assert network.batches[4][0]["tweet"] == {"visibility": "public"}


@pytest.mark.parametrize("answered", [True, False])
def test_a_change_beats_the_slow_vote_before_it(chromium, voter, network, answered):
    changed = threading.Event()

    def arrive_late(exchange):
        changed.wait(20)
        # What a delay of some seconds does: the server dates the vote by its arrival.
        body = json.loads(exchange.body)
        exchange.body = json.dumps({"votes": [{**body["votes"][0], "voted_at": None}]}).encode()
        exchange.headers.replace_header("Content-Length", str(len(exchange.body)))
        network.mend()
        answer = exchange.forward()
        return answer if answered else exchange.refuse(504)

    network.on_votes(arrive_late)
    vote(chromium, 1)
    eventually(lambda: network.batches)
    vote(chromium, 1, value=-1)

    changed.set()

    drained(chromium)
    assert voter.ratings() == {1: -1}


def test_a_rejected_vote_is_shown_and_blocks_no_other(chromium, voter):
    too_large = 10**19 - 1
    x = chromium.visit(page(classic(Post(too_large)), classic(Post(2))))

    chromium.button(too_large).click()
    chromium.button(2).click()

    voter.comes_to_have({2: 1})
    expect(x.get_by_role("alert")).to_contain_text("The server refused your vote")
    expect(chromium.button(too_large)).to_have_attribute("aria-pressed", "false")
    assert chromium.badge() == "!"
    popup = chromium.popup()
    expect(popup.locator("#notices")).to_contain_text(str(too_large))
    popup.get_by_role("button", name="Dismiss").click()
    expect(x.get_by_role("alert")).to_have_count(0)


def test_a_worker_killed_in_mid_request_sends_again(chromium, voter, network):
    killed = threading.Event()
    network.on_votes(lambda exchange: killed.wait(20) and None)
    vote(chromium, 1)
    eventually(lambda: network.batches)

    chromium.kill_worker()
    network.mend()
    killed.set()
    chromium.x.reload()

    voter.comes_to_have({1: 1})
    assert chromium.inside.evaluate("chrome.alarms.get('sync')")["periodInMinutes"] == 0.5


def test_a_restart_with_an_upgrade_in_another_folder_keeps_the_queue(
    chromium, voter, network, tmp_path
):
    network.on_votes(FAULTS["a 500"])
    vote(chromium, 1)
    upgraded = shutil.copytree(EXTENSION, tmp_path / "upgraded")
    manifest = json.loads((upgraded / "manifest.json").read_bytes())
    (upgraded / "manifest.json").write_text(json.dumps({**manifest, "version": "99.0"}))

    chromium.context.close()
    network.mend()
    chromium.start(upgraded)

    voter.comes_to_have({1: 1})
    assert voter.call("GET", "me")["extension_version"] == "99.0"


def test_votes_wait_out_a_revoked_token_and_go_to_nobody_else(
    chromium, voter, network, new_voter, connect
):
    voter.server.call(voter.token, "DELETE", "token")
    vote(chromium, 1)
    assert trouble(chromium)["revoked"]
    eventually(lambda: chromium.badge() == "!")

    other = new_voter()
    popup = connect(other)
    expect(popup.locator("#notices")).to_contain_text(f"1 vote by {voter.name}")
    expect(chromium.button(1)).to_have_attribute("aria-pressed", "false")
    vote(chromium, 2)
    other.comes_to_have({2: 1})
    popup.get_by_text("Settings").click()
    popup.get_by_role("button", name="Disconnect").click()
    connect(voter)

    voter.comes_to_have({1: 1})
    assert other.ratings() == {2: 1}
    tokens = voter.server.query(f"SELECT name FROM accounts_token WHERE member_id = {other.pk}")
    assert sorted(tokens) == [("Laptop",), ("Phone",)]


def test_no_vote_leaves_once_the_token_means_another_member(chromium, voter, network, new_voter):
    voter.server.query(
        f"UPDATE accounts_token SET member_id = {new_voter().pk} WHERE member_id = {voter.pk}"
    )

    vote(chromium, 1)

    assert trouble(chromium)["revoked"]
    assert network.batches == []
