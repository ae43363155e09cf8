import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management.sql import emit_post_migrate_signal
from django.test import Client

from tests.admin.pages import do, listed
from tweetrate.accounts.models import Link, Member
from tweetrate.accounts.profiles import follows_set
from tweetrate.moderation.models import LogEntry, Report
from tweetrate.moderation.reports import report_send
from tweetrate.ratings.models import Claim, Rating

PRIVATE = [
    "ratings/rating",
    "ratings/claim",
    "accounts/following",
    "feed/neighborhood",
    "feed/score",
]


@pytest.fixture
def private_pages(member, vote, refresh):
    vote(member, 7, text="A secret draft", visibility="unknown")
    follows_set(member, {5: "poet"}, replace=True)
    refresh()
    keys = [member.ratings.get().pk, member.claims.get().pk, member.follows.get().pk]
    rows = zip(PRIVATE, [*keys, member.pk, member.pk], strict=True)
    return [
        *(f"/admin/{table}/?q=member:reader" for table in PRIVATE),
        *(f"/admin/{table}/{key}/change/" for table, key in rows),
        f"/admin/accounts/member/{member.pk}/feed/",
    ]


@pytest.fixture
def almost_root(make_moderator):
    """Has every permission that Django knows but the one for private data."""
    others = Permission.objects.exclude(codename="see_private")
    return make_moderator("almost", *others.values_list("codename", flat=True))


def test_signing_in_is_the_sites_own(client, member, signed_in):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == "/login/?next=/admin/"
    assert signed_in(member).get("/admin/", follow=True).status_code == 403
    assert do(signed_in(member), "ratings/tweet", "remove", 1).status_code == 302


@pytest.mark.django_db
def test_migrating_makes_a_moderators_group_without_private_data():
    Group.objects.all().delete()
    emit_post_migrate_signal(0, False, "default")
    names = set(Group.objects.get(name="Moderators").permissions.values_list("codename", flat=True))
    assert {"moderate_tweets", "moderate_members", "view_report", "add_link"} <= names
    assert "see_private" not in names


def test_private_pages_need_their_permission_and_log_each_look(
    private_pages, almost_root, make_moderator, member
):
    trusted = make_moderator("trusted", "see_private")
    for looks, page in enumerate(private_pages, 1):
        assert almost_root.get(page).status_code == 403, page
        assert b"reader" in trusted.get(page).content, page
        logged = LogEntry.objects.filter(action="look", actor=trusted.member, member=member)
        assert logged.count() == looks, page
    assert listed(almost_root, "moderation/logentry") == []


def test_there_is_no_way_round_the_permission(private_pages, almost_root, member):
    rating = Rating.objects.get().pk
    for page, status in {
        "ratings/tweet/?ratings__member__username=reader": 400,
        "ratings/tweet/?likes__exact=1": 400,
        "accounts/member/?ratings__tweet=7": 400,
        "accounts/member/?password__startswith=md5": 400,
        "accounts/account/?followers__member=1": 400,
        "moderation/report/?sender__id__exact=1": 400,
        "autocomplete/?app_label=ratings&model_name=rating&field_name=member": 404,
        f"ratings/rating/{rating}/history/": 404,
        f"ratings/rating/{rating}/delete/": 403,
        "ratings/rating/999999/change/": 403,
        f"accounts/member/{member.pk}/delete/": 403,
        "ratings/tweet/7/delete/": 403,
        f"accounts/member/do/reset/?id={member.pk}": 403,
    }.items():
        assert almost_root.get(f"/admin/{page}").status_code == status, page
    report_send(member, 7, "spam", "")
    report = f"moderation/report/{Report.objects.get().pk}/change/"
    for page in ("", "ratings/tweet/", "ratings/tweet/7/change/", "moderation/report/", report):
        content = almost_root.get(f"/admin/{page}").content
        assert b"secret draft" not in content and b">reader<" not in content, page
    assert listed(almost_root, "ratings/tweet", q="secret") == []
    assert listed(almost_root, "moderation/report", q="member:reader") == []


def test_a_reports_sender_is_a_logged_look(root, member):
    report_send(member, 7, "spam", "")
    [key] = listed(root, "moderation/report")
    assert not LogEntry.objects.exists()

    assert b">reader<" in root.get(f"/admin/moderation/report/{key}/change/").content
    assert listed(root, "moderation/report", q="member:reader") == [key]

    assert LogEntry.objects.filter(action="look").count() == 2


def test_even_a_superuser_cannot_write_round_the_services(private_pages, root, member):
    for page in [*private_pages[5:10], "/admin/ratings/tweet/7/change/"]:
        assert root.post(page, {"value": -1, "text": "Forged"}).status_code == 403
    assert root.get("/admin/accounts/member/add/").status_code == 403
    Member.objects.filter(pk=member.pk).update(is_active=False)

    root.post(f"/admin/accounts/member/{member.pk}/change/", {"username": "new", "is_active": "on"})

    member.refresh_from_db()
    assert (member.username, member.is_active) == ("new", False)
    assert (Rating.objects.get().value, Claim.objects.get().text) == (1, "A secret draft")


def test_staff_cannot_raise_their_rights_or_touch_other_staff(make_moderator, root, member):
    everything = Permission.objects.values_list("codename", flat=True)
    strong, peer = make_moderator("strong", *everything), make_moderator("peer").member
    raised = {"username": "reader", "is_staff": "on", "is_superuser": "on"}
    group = Group.objects.get()

    for target in (strong.member, peer, root.member):
        assert strong.post(f"/admin/accounts/member/{target.pk}/change/", raised).status_code == 403
        for deed in ("reset", "deactivate", "suspend", "delete"):
            assert do(strong, "accounts/member", deed, target.pk).status_code == 409
    assert strong.post(f"/admin/auth/group/{group.pk}/change/", {"name": "x"}).status_code == 403
    strong.post(f"/admin/accounts/member/{member.pk}/change/", raised)

    assert Member.objects.filter(is_superuser=True).get() == root.member
    assert Member.objects.filter(is_active=True).count() == 4 and not Link.objects.exists()


def test_a_superuser_cannot_take_over_another_or_shut_themselves_out(root, make_member):
    other = make_member("other", is_staff=True, is_superuser=True)
    assert do(root, "accounts/member", "reset", other.pk).status_code == 409
    assert do(root, "accounts/member", "suspend", root.member.pk).status_code == 409


def test_a_reset_link_works_until_its_member_gains_rights(make_moderator, root, member):
    helper = make_moderator("helper", "change_member", "see_private")
    link = do(helper, "accounts/member", "reset", member.pk).context["secret"]
    assert b"new_password1" in Client().get(link, follow=True).content

    promoted = {"username": "reader", "is_staff": "on", "groups": [Group.objects.get().pk]}
    root.post(f"/admin/accounts/member/{member.pk}/change/", promoted)

    assert b"new_password1" not in Client().get(link, follow=True).content
    assert Member.objects.get(pk=member.pk).has_perm("moderation.moderate_tweets")
    assert "groups = Moderators" in LogEntry.objects.get(action="edit").subject


def test_staff_withdraw_a_link(root, moderator, member):
    do(root, "accounts/member", "reset", member.pk)
    do(moderator, "accounts/link", "withdraw", *listed(moderator, "accounts/link"))
    assert not Link.objects.exists()


def test_a_superuser_adds_a_group(root):
    permission = Permission.objects.get(codename="see_private")
    assert b"Can delete session" not in root.get("/admin/auth/group/add/").content
    root.post("/admin/auth/group/add/", {"name": "Auditors", "permissions": [permission.pk]})
    assert Group.objects.get(name="Auditors").permissions.get() == permission
    assert "see_private" in LogEntry.objects.get().subject
