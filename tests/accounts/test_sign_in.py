from ipaddress import ip_network

import pytest
from django.db.models import F
from django.test import Client

from tweetrate.accounts.attempts import WINDOW_US, client_network
from tweetrate.accounts.models import FailedSignIn, Member
from tweetrate.accounts.profiles import follows_set, member_link_x
from tweetrate.accounts.sessions import sessions_end

PASSWORD = "plum-orchard-42"
NEW = {"new_password1": "pear-harbour-17", "new_password2": "pear-harbour-17"}


@pytest.fixture
def member(make_member):
    return make_member("reader", password=PASSWORD)


def sign_in(password, name="reader", **meta):
    return Client().post("/login/", {"username": name, "password": password}, **meta)


def test_signing_in_and_out(client, member):
    fields = {"username": "reader", "password": PASSWORD}

    assert client.post("/login/", {**fields, "next": "https://elsewhere.example/"}).url == "/"
    assert client.post("/login/", {**fields, "next": "/account/"}).url == "/account/"
    client.post("/logout/")

    assert client.get("/account/").url == "/login/?next=/account/"


def test_ten_failures_close_the_door_for_that_name_and_address(member, make_member):
    make_member("other", password=PASSWORD)
    assert [sign_in("wrong").status_code for _ in range(10)] == [200] * 10

    refused = sign_in(PASSWORD)

    assert refused.status_code == 429
    assert "10 wrong passwords in 15 minutes" in refused.text
    assert 0 < int(refused["Retry-After"]) <= 901
    assert sign_in(PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.9").status_code == 429
    assert sign_in(PASSWORD, REMOTE_ADDR="192.0.2.9").status_code == 302
    assert sign_in(PASSWORD, "other").status_code == 302
    FailedSignIn.objects.update(tried_us=F("tried_us") - WINDOW_US)
    assert sign_in(PASSWORD).status_code == 302


def test_the_right_password_clears_the_count(member):
    for _ in range(2):
        assert [sign_in("wrong").status_code for _ in range(9)] == [200] * 9
        assert sign_in(PASSWORD).status_code == 302


def test_guesses_sent_at_once_do_not_pass_the_limit(at_once, member):
    for _ in range(8):
        sign_in("wrong")

    assert at_once(lambda _: sign_in("wrong").status_code, 8).count(200) <= 2


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("10.0.0.1", "203.0.113.5, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("::ffff:10.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("10.0.0.1", "198.51.100.1, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("2001:db8::1234", "", "2001:db8::/64"),
    ],
)
def test_only_trusted_proxies_may_name_the_client(rf, settings, peer, forwarded, expected):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]

    assert client_network(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected


def test_changing_the_password_takes_the_old_one(signed_in):
    wrong = signed_in.post("/account/password/", {"old_password": "wrong", **NEW})
    assert "not your password" in wrong.text
    assert FailedSignIn.objects.count() == 1

    signed_in.post("/account/password/", {"old_password": PASSWORD, **NEW})

    assert signed_in.get("/account/").status_code == 200
    assert sign_in(NEW["new_password1"]).status_code == 302


def test_a_member_unlinks_x_and_clears_follows(signed_in, member):
    member_link_x(member, 12, "Reader", proved=True)
    follows_set(member, {5: "", 6: ""}, replace=True)
    page = signed_in.get("/account/").text
    assert "@reader" in page and "2 accounts" in page

    signed_in.post("/account/unlink/")
    signed_in.post("/account/unfollow/")

    assert Member.objects.filter(x_account=None, x_proved=False, follows=None).exists()


def test_the_only_way_in_cannot_be_unlinked_before_a_password_is_set(client, make_member):
    member = make_member("passwordless")
    member_link_x(member, 12, "ada", proved=True)
    client.force_login(member)

    assert client.post("/account/unlink/").url == "/account/password/"
    client.post("/account/password/", NEW)
    client.post("/account/unlink/")

    assert Member.objects.get().x_account is None


def test_sessions_can_be_ended_for_good(signed_in, member):
    sessions_end(member)

    assert signed_in.get("/account/").status_code == 302
    assert sign_in(PASSWORD).status_code == 302
