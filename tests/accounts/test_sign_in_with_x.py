import pytest
import requests
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from tests.accounts.fake_x import CLIENT_ID, CLIENT_SECRET
from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Account, Link, Member
from tweetrate.accounts.profiles import member_link_x
from tweetrate.accounts.x_oauth import XApi

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def keys(settings, monkeypatch, x):
    settings.X_CLIENT_ID = CLIENT_ID
    keys = {"client_id": CLIENT_ID, "secret": CLIENT_SECRET}
    monkeypatch.setitem(settings.SOCIALACCOUNT_PROVIDERS["twitter_oauth2"], "APP", keys)
    for name in ("authorize_url", "access_token_url", "profile_url"):
        path = getattr(XApi, name).partition("x.com")[2]
        monkeypatch.setattr(XApi, name, x.url + path)


def visit_x(client, **fields):
    """Press the button and consent. Returns the address to which X sends the browser back."""
    there = client.post("/login/x/", fields).url
    return requests.get(there, allow_redirects=False).headers["Location"]


def through_x(client, **fields):
    return client.get(visit_x(client, **fields), follow=True)


def key_of(purpose=Link.Purpose.INVITE, **fields):
    return link_create(purpose, **fields).partition("=")[2]


def test_nobody_joins_without_an_invitation(client):
    assert "No member has proved" in through_x(client).text
    assert not Member.objects.exists()


def test_an_invited_person_joins_and_later_signs_in(client, make_member, x):
    make_member("ada")
    through_x(client, key=key_of())
    joined = get_user(client)
    assert (joined.username, joined.x_account.x_id, joined.x_proved) == ("Ada-2", 4200, True)
    assert not (joined.has_usable_password() or joined.is_staff or Link.objects.exists())

    x.user["username"], later = "Renamed", Client()
    page = through_x(later, next="/account/")

    assert get_user(later) == joined and "@renamed" in page.text
    assert not (SocialToken.objects.exists() or SocialAccount.objects.exists())


def test_only_an_invitation_that_is_still_open_will_do(client, member):
    for key in ["wrong", key_of(Link.Purpose.SETUP), key_of(Link.Purpose.RESET, member=member)]:
        assert client.post("/login/x/", {"key": key}).status_code == 404
    back = visit_x(client, key=key_of())
    Link.objects.all().delete()

    assert "no longer works" in client.get(back, follow=True).text
    assert Member.objects.count() == 1


def test_a_claim_neither_lets_in_nor_blocks_nor_displaces(signed_in, member, make_member, api):
    early, late = make_member("early"), make_member("late")
    member_link_x(early, 4200, "impostor")
    assert "No member has proved" in through_x(Client()).text

    assert "@Ada is linked" in through_x(signed_in).text
    api(late).patch("/api/v1/me", {"x_id": "4200", "x_handle": "impostor"})
    through_x(fresh := Client())

    assert get_user(fresh) == member == Member.objects.get(x_proved=True)
    assert Account.objects.get().handle == "ada"


def test_a_handle_that_a_removed_author_had_does_not_open_the_account_to_them(signed_in, x):
    Account.objects.create(x_id=7, handle="ada", removed_at=timezone.now())
    through_x(signed_in)
    x.user["id"] = "7"

    assert "No member has proved" in through_x(Client()).text


def test_one_x_account_has_one_proved_owner(signed_in, member, make_member):
    member_link_x(owner := make_member("owner"), 4200, "ada", proved=True)

    assert "Another member has proved" in through_x(signed_in).text
    assert get_user(signed_in) == member
    assert Member.objects.get(x_proved=True) == owner


def test_a_deactivated_member_stays_out(client, make_member):
    member_link_x(make_member("gone", is_active=False), 4200, "ada", proved=True)

    assert "deactivated" in through_x(client).text


def test_the_way_back_works_once_in_its_own_browser_and_stays_on_this_server(client, member):
    member_link_x(member, 4200, "ada", proved=True)
    back = visit_x(client, next="https://elsewhere.example/")

    assert "failed" in Client().get(back, follow=True).text
    assert client.get(back).url == "/"
    assert "failed" in client.get(back, follow=True).text


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"consents": False}, "You cancelled"),
        ({"code_seconds": -1}, "took too long"),
        ({"failures": {"token": (401, {"error": "unauthorized_client"})}}, "failed"),
        ({"failures": {"token": None}}, "failed"),
        ({"failures": {"me": (402, {"title": "CreditsDepleted"})}}, "out of credits"),
        ({"failures": {"me": (403, {"title": "Client Forbidden"})}}, "keys"),
        ({"failures": {"me": (429, {"title": "Too Many Requests"})}}, "15 minutes"),
        ({"failures": {"me": (200, {"errors": [{"title": "Forbidden"}]})}}, "failed"),
        ({"failures": {"me": (200, "<html>")}}, "failed"),
    ],
)
def test_a_failure_at_x_is_explained_and_keeps_the_invitation(client, x, trouble, cause):
    vars(x).update(trouble)

    assert cause in through_x(client, key=key_of()).text
    assert Link.objects.exists() and not Member.objects.exists()


def test_without_keys_there_is_no_such_way_in(client, settings):
    assert "Sign in with X" in client.get("/login/").text
    settings.X_CLIENT_ID = ""

    assert "Sign in with X" not in client.get("/login/").text
    assert client.post("/login/x/").status_code == 404
    assert client.get("/login/x/callback/").status_code == 404
