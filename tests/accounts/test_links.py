import re
from io import StringIO

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Link, Member
from tweetrate.moderation.models import LogEntry

pytestmark = pytest.mark.django_db
PASSWORD = "plum-orchard-42"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def join(path, name, client=None, password=PASSWORD):
    fields = {"username": name, "password1": password, "password2": password}
    return (client or Client()).post(path, fields)


@pytest.fixture
def staff(make_member):
    return make_member("staff", is_staff=True)


def test_the_set_up_link_creates_a_superuser_and_signs_them_in(client):
    join(link_create(Link.Purpose.SETUP), "owner", client)

    owner = Member.objects.get(is_staff=True, is_superuser=True)
    assert client.get("/account/").context["user"] == owner


def test_the_set_up_link_is_dead_once_there_is_a_superuser(make_member):
    path = link_create(Link.Purpose.SETUP)
    make_member("owner", is_superuser=True)

    assert join(path, "second").status_code == 404


def test_an_invitation_survives_previews_and_typos_and_then_works_once(client, staff):
    path = link_create(Link.Purpose.INVITE, by=staff)

    assert client.get(path).status_code == client.head(path).status_code == 200
    assert "already exists" in join(path, "STAFF").text
    assert "too common" in join(path, "ada", password="password").text
    assert join(path, "ada").status_code == 302
    assert join(path, "bo").status_code == 404
    assert list(Member.objects.filter(is_staff=False).values_list("username")) == [("ada",)]


def test_one_of_several_who_race_for_an_invitation_joins(at_once):
    path = link_create(Link.Purpose.INVITE)

    statuses = at_once(lambda number: join(path, f"racer{number}").status_code, 6)

    assert sorted(statuses) == [302, 404, 404, 404, 404, 404]
    assert Member.objects.count() == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: Link.objects.update(expires_at=timezone.now()),
        lambda: Member.objects.update(is_staff=False),
        lambda: Member.objects.update(is_active=False),
    ],
)
def test_an_invitation_ends_with_its_time_or_its_makers_rights(staff, spoil):
    path = link_create(Link.Purpose.INVITE, by=staff)
    spoil()

    assert join(path, "ada").status_code == 404


@pytest.mark.parametrize("query", ["", "?key=", "?key=wrong", "?key=%00%ff"])
def test_a_wrong_key_is_explained(client, query):
    assert "does not work" in client.get(f"/link/{query}").text


def test_a_reset_link_sets_the_password_and_signs_other_browsers_out(signed_in, member):
    older, path = (link_create(Link.Purpose.RESET, member=member) for _ in range(2))
    other = Client()

    assert other.get(older).status_code == 404
    assert other.get(path).status_code == 200
    assert other.get("/account/").status_code == 302
    other.post(path, NEW_PASSWORD)

    assert Member.objects.get().check_password(PASSWORD)
    assert other.get("/account/").status_code == 200
    assert signed_in.get("/account/").status_code == 302
    assert other.get(path).status_code == 404


def test_the_demos_link_signs_in_at_once_and_once(client, member):
    path = link_create(Link.Purpose.SIGN_IN, member=member)

    Client().head(path)
    client.get(path)

    assert client.get("/account/").status_code == 200
    assert Client().get(path).status_code == 404


def test_staff_make_and_withdraw_invitations(client, staff):
    client.force_login(staff)
    assert client.get("/invitations/").status_code == 403
    staff.user_permissions.add(Permission.objects.get(codename="add_link"))

    page = client.post("/invitations/", {"note": "Ada"})
    url = page.context["url"]
    assert Client().get(url).status_code == 200
    assert url not in client.get("/invitations/").text
    withdrawal = {"withdraw": re.search(r'"withdraw" value="(\w+)', page.text)[1]}
    client.post("/invitations/", withdrawal)

    assert Client().get(url).status_code == 404
    assert list(LogEntry.objects.order_by("pk").values_list("actor", "action", "subject")) == [
        (staff.pk, "link", "an invitation"),
        (staff.pk, "delete", "link to join"),
    ]


def test_withdrawing_a_used_invitation_says_that_it_came_too_late(client, make_member):
    client.force_login(make_member("owner", is_staff=True, is_superuser=True))
    url = client.post("/invitations/", {"note": ""}).context["url"]
    withdrawal = {"withdraw": Link.objects.get().digest}
    join(url, "ada")

    assert "already used" in client.post("/invitations/", withdrawal, follow=True).text


def test_other_members_cannot_invite(signed_in):
    assert signed_in.post("/invitations/").status_code == 403
    assert not Link.objects.exists()


def test_the_command_prints_links_that_work(settings, client):
    settings.PUBLIC_URL = "http://testserver"

    def printed(*arguments):
        call_command("link", *arguments, stdout=(out := StringIO()))
        return out.getvalue().strip()

    join(printed("setup"), "owner")
    assert client.post(printed("reset", "owner"), NEW_PASSWORD).status_code == 302
    for arguments, cause in [
        (["setup"], "link reset owner"),
        (["reset"], "NAME"),
        (["reset", "nobody"], "no member"),
    ]:
        with pytest.raises(CommandError, match=cause):
            printed(*arguments)
