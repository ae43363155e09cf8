"""Every URL in the URLconf, as a stranger, as another member, as the owner and as staff."""

import pytest
from django.test import Client

from tests.site.addresses import ADDRESSES, ADMIN, SIGN_IN, routes, urls
from tests.site.world import body, signed_in
from tweetrate.ownership.exports import json_export

PRIVATE = ["username", "own text", "device", "mute", "report", "invitation"]


def say(field):
    return f"the-{field.replace(' ', '-')}-here"


@pytest.fixture
def world(make_world):
    return make_world(say)


def outcome(client, url):
    response = client.get(url)
    if response.status_code == 302 and response.url.startswith("/admin/login/"):
        response = client.get(response.url)
    if response.status_code == 302 and response.url.startswith("/login/"):
        return SIGN_IN, ""
    return response.status_code, body(response)


def leaks(answers, fields):
    return {(name, f) for name, (_, text) in answers.items() for f in fields if say(f) in text}


def test_the_walk_knows_every_url():
    assert {name for name, _ in routes()} == ADDRESSES.keys() | ADMIN


def test_a_stranger_gets_only_the_ways_in(client, world):
    answers = {name: outcome(client, url) for name, url in urls(world).items()}

    expected = {name: address.stranger for name, address in ADDRESSES.items()}
    expected |= dict.fromkeys(ADMIN, SIGN_IN)
    assert {name: status for name, (status, _) in answers.items()} == expected
    assert not leaks(answers, [*PRIVATE, "text"])


@pytest.mark.parametrize("who", ["owner", "other"])
def test_a_member_gets_their_own_pages_and_nothing_of_anothers(world, who):
    client = signed_in(getattr(world, who))

    answers = {name: outcome(client, url) for name, url in urls(world).items()}

    expected = {name: address.member for name, address in ADDRESSES.items()}
    expected |= dict.fromkeys(ADMIN, 403) | {"admin:logout": 302}
    assert {name: status for name, (status, _) in answers.items()} == expected
    shown = {field for _, field in leaks(answers, PRIVATE)}
    assert shown == (set(PRIVATE) - {"invitation"} if who == "owner" else set())
    assert not [name for name, (_, text) in answers.items() if "other1" in text]


def test_nobody_elses_request_changes_the_owners_data(world):
    def owners_data():
        lines = b"".join(json_export(world.owner)).splitlines()
        return [line for line in lines if b"exported_at" not in line]

    before = owners_data()
    fields = {"revoke": "", "unmute": f"word:{say('mute')}", "restore": "#mosses", "post": "yes"}

    signing_out_last = sorted(urls(world).values(), key=lambda url: "logout" in url)
    for client in (Client(), signed_in(world.other)):
        for url in signing_out_last:
            assert client.post(url, fields).status_code < 500, url

    assert owners_data() == before
    assert Client().get(world.atom).status_code == 200


def test_every_page_carries_the_strict_policy(world):
    client = signed_in(world.staff)

    for url in [*urls(world).values(), "/no/such/page/"]:
        policy = client.get(url)["Content-Security-Policy"]
        assert "default-src 'self'" in policy, url
        assert "unsafe" not in policy, url


def test_a_form_without_its_token_gets_a_page_that_explains(member):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member)

    response = client.post("/taste/mutes/", {"mute": "word"})

    assert response.status_code == 403
    assert "That form has expired" in response.text
    assert not member.mutes.exists()


def test_a_fault_gets_a_page_that_needs_no_database(site, monkeypatch):
    monkeypatch.setattr("tweetrate.feed.pages.lists.feed_page", lambda *_: 1 / 0)
    site.raise_request_exception = False

    response = site.get("/")

    assert response.status_code == 500
    assert "Something broke on the server" in response.text
