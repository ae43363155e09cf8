import itertools
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from tests.extension.browser import Browser
from tests.extension.network import Network
from tests.support.server import Server
from tests.support.services import eventually

expect.set_options(timeout=20_000)

# One start of Django makes the tables, and every member that the tests will need.
MAKE_MEMBERS = """
from tweetrate.base.commands import database_migrate
from django.db import transaction
from django.test import Client
from tweetrate.accounts.tokens import token_create
database_migrate()
made = []
with transaction.atomic():
    for number in range(80):
        member, client = Member.objects.create(username=f"member{number}"), Client()
        client.force_login(member)
        tokens = [token_create(member, name) for name in ("Laptop", "Phone")]
        made.append([member.pk, member.username, client.cookies["sessionid"].value, *tokens])
print(json.dumps(made))
"""


@dataclass
class Voter:
    server: Server
    pk: int
    name: str
    session: str
    token: str
    phone_token: str

    def call(self, method, path, body=None):
        """As the member's other device."""
        response = self.server.call(self.phone_token, method, path, body)
        response.raise_for_status()
        return response.json()

    def vote(self, tweet_id, value=1, **details):
        tweet = details and {"visibility": "public", **details}
        vote = {"tweet_id": str(tweet_id), "value": value, "tweet": tweet}
        self.call("POST", "votes", {"votes": [vote]})

    def ratings(self):
        """The database's rows, as {tweet id: value}."""
        query = f"SELECT tweet_id, value FROM ratings_rating WHERE member_id = {self.pk}"
        return dict(self.server.query(query))

    def comes_to_have(self, ratings):
        def check():
            assert self.ratings() == ratings
            return True

        eventually(check, seconds=30, pause=0.03)


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("live"))
    # Firefox comes by this name, and Chromium by the loopback address.
    server.env |= {
        "TWEETRATE_URL": f"http://tweetrate.lan:{server.port}",
        "TWEETRATE_OEMBED": "off",
    }
    server.unused_members = server.python(MAKE_MEMBERS)
    server.start("web")
    yield server
    server.stop()


@pytest.fixture
def new_voter(live):
    return lambda: Voter(live, *live.unused_members.pop())


@pytest.fixture(scope="session")
def tweet_ids():
    """Ids that no other test votes on."""
    return itertools.count(2_050_000_000_000_000_001, 1000)


@pytest.fixture
def network(live):
    network = Network(live.port)
    yield network
    network.close()


@pytest.fixture(scope="session")
def running_chromium(playwright, tmp_path_factory):
    browser = Browser(playwright, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.context.close()


@pytest.fixture
def chromium(running_chromium):
    yield running_chromium
    errors = list(running_chromium.errors)
    running_chromium.reset()
    assert not errors


@pytest.fixture
def voter(chromium, network, new_voter):
    """A member whose browser is already connected."""
    voter = new_voter()
    connection = {"server": network.url, "token": voter.token, "member": voter.call("GET", "me")}
    chromium.set_state("connection", connection)
    chromium.ask("syncNow")
    network.requests.clear()
    return voter


@pytest.fixture
def connect(chromium, network):
    """connect(voter) goes through the popup and the server's page, and returns the popup."""

    def approve_as(voter):
        cookie = {"name": "sessionid", "value": voter.session, "url": network.url}
        chromium.context.add_cookies([cookie])
        popup = chromium.popup()
        popup.get_by_label("Your server's address").fill(network.url)
        with chromium.context.expect_page() as opened:
            popup.get_by_role("button", name="Connect", exact=True).click()
        expect(popup.locator("#code")).not_to_be_empty()
        expect(opened.value.locator("main")).to_contain_text(popup.locator("#code").inner_text())
        opened.value.get_by_role("button", name="Approve").click()
        expect(popup.get_by_role("status")).to_contain_text(f"Connected as {voter.name}")
        return popup

    return approve_as
