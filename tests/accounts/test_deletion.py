from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from tests.accounts.archives import likes, upload
from tweetrate.accounts.models import Account, Member
from tweetrate.accounts.profiles import follows_set, member_link_x
from tweetrate.feed.keeper import Keeper
from tweetrate.feed.models import Neighborhood
from tweetrate.feed.muting import mute_add
from tweetrate.moderation.reports import report_send
from tweetrate.ownership import deletion
from tweetrate.ownership.deletion import LastSuperuser, member_delete
from tweetrate.ownership.models import Departure
from tweetrate.ownership.tasks import finish_interrupted
from tweetrate.ratings.models import Embed, Tweet


def tables_in_use():
    ours = [model for model in apps.get_models() if model.__module__.startswith("tweetrate")]
    return {model.__name__ for model in ours if model.objects.exists()}


def test_deleting_the_only_member_leaves_nothing_of_theirs(signed_in, member, vote, monkeypatch):
    monkeypatch.setattr(deletion, "ROWS_A_STEP", 2)
    vote(member, 1, text="Mine", author_handle="bo", retweeter_handle="cy")
    vote(member, 2, -1)
    vote(member, 3, 0)
    upload(signed_in, likes({4: "Stored"}))
    upload(signed_in, likes({5: "Waiting"}), run=False)
    member_link_x(member, 42, "ada")
    follows_set(member, {5: "", 6: "", 7: ""}, replace=True)
    mute_add(member.pk, "word")
    member.seen.create(tweet_id=1)
    report_send(member, 99, "spam", "")
    Embed.objects.create(tweet_id=2, author=Account.objects.create(handle="di"))

    assert "Your user name is reader" in signed_in.post("/account/delete/", {"name": "x"}).text
    page = signed_in.post("/account/delete/", {"name": "reader"}, follow=True)

    assert "are deleted" in page.text
    assert tables_in_use() == {"Clock", "Change"}


def test_what_others_share_stays_without_the_members_part(member, make_member, vote):
    other = make_member("other")
    vote(member, 1, text="First version", author_handle="bo")
    vote(other, 1, text="Second version", author_handle="cy")
    vote(member, 2, text="Only mine", author_handle="di")
    vote(other, 2)
    vote(member, 3, visibility="protected")
    vote(other, 3, text="Open")
    vote(member, 4, text="Removed by staff")
    Tweet.objects.filter(pk=4).update(removed_at=timezone.now())
    follows_set(member, {5: "both", 6: "mine"}, replace=True)
    follows_set(other, {5: "both"}, replace=True)

    member_delete(member)

    assert list(Tweet.objects.order_by("pk").values_list("text", "likes")) == [
        ("Second version", 1),
        ("", 1),
        ("Open", 1),
        ("", 0),
    ]
    assert set(Account.objects.values_list("handle", flat=True)) == {"cy", "both"}


def test_the_workers_forget_the_member(member, make_member, vote, api):
    other, keeper, key = make_member("other"), Keeper(0, 1), member.pk
    for tweet_id in (1, 2, 3):
        vote(member, tweet_id)
        vote(other, tweet_id)
    vote(member, 4, text="Only the leaver liked this")
    keeper.recommend()
    assert len(api(other).get("/api/v1/feed").json()["results"]) == 1
    leaver = api(member)

    member_delete(member)
    keeper.recommend()

    assert leaver.get("/api/v1/me").status_code == 401
    assert api(other).get("/api/v1/feed").json()["results"] == []
    assert not any(row.entries for row in Neighborhood.objects.all())
    assert len(keeper.compare().engine.neighbors(key)[0]) == 0


def test_a_member_with_a_password_must_give_it(client, make_member):
    client.force_login(make_member("ada", password="right"))

    for fields in [{}, {"name": "ada"}, {"password": "wrong"}]:
        client.post("/account/delete/", fields)
        assert Member.objects.exists()
    client.post("/account/delete/", {"password": "right"})

    assert not Member.objects.exists()


def test_the_last_superuser_stays(client, make_member):
    make_member("retired", is_superuser=True, is_active=False)
    client.force_login(make_member("owner", is_superuser=True))

    assert "last superuser" in client.post("/account/delete/", {"name": "owner"}).text
    assert client.get("/account/").status_code == 200


def test_two_superusers_cannot_both_leave_at_once(at_once, make_member):
    owners = [make_member(name, is_superuser=True) for name in "ab"]

    def leave(number):
        try:
            member_delete(owners[number])
        except LastSuperuser:
            return "stayed"

    assert at_once(leave, 2).count("stayed") == Member.objects.count() == 1


def test_a_deletion_that_was_cut_off_is_finished(signed_in, member, vote, monkeypatch):
    vote(member, 1, text="Mine")
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(deletion, "likes_recount", lambda ids: 1 / 0)
        member_delete(member)
    assert signed_in.get("/account/").status_code == 302
    Departure.objects.update(began_at=timezone.now() - timedelta(minutes=2))

    finish_interrupted()

    assert tables_in_use() == {"Change"}
