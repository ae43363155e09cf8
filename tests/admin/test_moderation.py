from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.admin.pages import do, feed_of, listed
from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Account, Link, Member
from tweetrate.feed.models import AtomKey, Neighborhood
from tweetrate.feed.packing import neighbors_unpack
from tweetrate.moderation import members, recounts, tasks
from tweetrate.moderation.models import LogEntry, Recount, Report
from tweetrate.ratings.models import Claim, Tweet


@pytest.fixture
def fan(make_member, member, vote):
    """Shares the member's like of tweet 1, and also likes 2 and 3."""
    fan = make_member("fan")
    vote(member, 1)
    vote(fan, 1)
    vote(fan, 2, text="Two", author_handle="Spammer")
    vote(fan, 3, text="Three", author_handle="poet")
    return fan


def test_a_removed_tweet_is_gone_at_once_and_takes_no_new_text(
    moderator, member, fan, api, vote, refresh, make_member
):
    refresh()
    assert feed_of(api, member) == {2: "Two", 3: "Three"}

    do(moderator, "ratings/tweet", "remove", 2)
    vote(make_member("late"), 2, text="Two again")

    assert feed_of(api, member) == {3: "Three"}
    assert not Claim.objects.filter(text="Two again").exists()
    do(moderator, "ratings/tweet", "restore", 2)
    assert feed_of(api, member) == {2: "Two", 3: "Three"}


def test_removing_an_author_covers_every_row_with_the_handle(
    moderator, member, fan, api, vote, refresh
):
    vote(fan, 4, text="Four", author_handle="spammer", author_id="40")
    vote(fan, 5, text="Five", author_handle="spammer", author_id="50")
    assert Account.objects.filter(handle="spammer").count() == 2

    do(moderator, "ratings/tweet", "remove-author", 2)
    vote(fan, 6, text="Six", author_id="50")
    vote(fan, 7, text="Seven", author_handle="SPAMMER", author_id="70")
    refresh()

    assert feed_of(api, member) == {3: "Three"}
    assert not Claim.objects.filter(text__in=["Six", "Seven"]).exists()
    do(moderator, "accounts/account", "restore-author", Account.objects.get(x_id=50).pk)
    assert set(feed_of(api, member)) == {2, 3, 4, 5, 6, 7}


def test_staff_settle_a_disputed_tweet(moderator, member, fan, api, vote, refresh, make_member):
    vote(make_member("doubter"), 2, visibility="protected")
    vote(fan, 9, visibility="protected")
    refresh()
    assert feed_of(api, member)[2] == ""
    assert listed(moderator, "ratings/tweet", standing="disputed") == [2]

    do(moderator, "ratings/tweet", "public", 2)
    assert feed_of(api, member)[2] == "Two"
    do(moderator, "ratings/tweet", "hidden", 2)
    assert 2 not in feed_of(api, member)
    assert listed(moderator, "ratings/tweet", standing="disputed") == []


@pytest.mark.parametrize("deed, undo", [("deactivate", "reactivate"), ("suspend", "unsuspend")])
def test_no_way_in_comes_back_after_the_undo(deed, undo, root, make_member, signed_in, api):
    staff = make_member("leaver", password="a long password", is_staff=True)
    browser, device = signed_in(staff), api(staff)
    AtomKey.objects.create(member=staff, digest="0" * 64)
    link_create(Link.Purpose.INVITE, by=staff)
    link_create(Link.Purpose.RESET, member=staff, by=root.member)
    assert browser.get("/account/").status_code == device.get("/api/v1/me").status_code == 200

    do(root, "accounts/member", deed, staff.pk)
    assert not Client().login(username="leaver", password="a long password")
    do(root, "accounts/member", undo, staff.pk)

    assert browser.get("/account/").status_code == 302
    assert device.get("/api/v1/me").status_code == 401
    assert not Link.objects.exists() and not AtomKey.objects.exists()
    assert Client().login(username="leaver", password="a long password")
    assert list(LogEntry.objects.order_by("pk").values_list("action", flat=True)) == [deed, undo]


def test_suspension_takes_votes_and_text_out_until_lifted(moderator, member, fan, api, refresh):
    def state():
        refresh()
        entries = Neighborhood.objects.get(pk=member.pk).entries
        tweets = list(Tweet.objects.order_by("pk").values_list("likes", "text"))
        return neighbors_unpack(entries)["member"].tolist(), feed_of(api, member), tweets

    before = state()
    assert before == ([fan.pk], {2: "Two", 3: "Three"}, [(2, ""), (1, "Two"), (1, "Three")])

    do(moderator, "accounts/member", "deactivate", fan.pk)
    assert state() == before
    do(moderator, "accounts/member", "suspend", fan.pk)
    assert state() == ([], {}, [(1, ""), (0, ""), (0, "")])
    assert do(moderator, "accounts/member", "reactivate", fan.pk).status_code == 409
    do(moderator, "accounts/member", "unsuspend", fan.pk)
    assert state() == before


def test_a_task_finishes_a_long_recount(moderator, fan, monkeypatch):
    monkeypatch.setattr(recounts, "TWEETS_A_STEP", 1)
    monkeypatch.setattr(members, "_RECOUNT_SECONDS", 0)
    do(moderator, "accounts/member", "suspend", fan.pk)
    assert Tweet.objects.get(pk=3).likes == 1

    tasks.finish_recounts()

    assert list(Tweet.objects.order_by("pk").values_list("likes", flat=True)) == [1, 0, 0]
    assert not Recount.objects.exists()


def test_deleting_a_member_leaves_no_name_in_the_log(root, fan):
    listed(root, "ratings/rating", q="fan")
    page = root.get(f"/admin/accounts/member/do/delete/?id={fan.pk}")
    assert b"Three" not in page.content and Member.objects.filter(username="fan").exists()

    do(root, "accounts/member", "delete", fan.pk)

    assert not Member.objects.filter(username="fan").exists()
    assert Tweet.objects.get(pk=1).likes == 1
    assert LogEntry.objects.count() == 2 and "fan" not in str(list(LogEntry.objects.values()))


def report(client, tweet_id, **fields):
    return client.post(f"/report/?tweet={tweet_id}", {"reason": "spam", **fields})


def test_a_report_goes_through_the_queue(moderator, member, fan, signed_in):
    reader = signed_in(member)
    for client, tweet_id in ((reader, 2), (reader, 2), (signed_in(fan), 2), (reader, 3)):
        sent = report(client, tweet_id, note="<b>Look</b>")
        assert b"Thank you" in client.get(sent.url).content
    third, second, _ = listed(moderator, "moderation/report", state="open")
    assert b"&lt;b&gt;Look" in moderator.get("/admin/moderation/report/").content

    ticked = {"action": "remove", "_selected_action": [second], "select_across": 1, "index": 0}
    moderator.post(moderator.post("/admin/moderation/report/", ticked).url)
    assert listed(moderator, "moderation/report", state="open") == [third]
    do(moderator, "moderation/report", "dismiss", third)

    assert listed(moderator, "moderation/report", state="open") == []
    assert listed(moderator, "ratings/tweet", standing="removed") == [2]


def test_reports_are_limited_in_length_and_rate(member, signed_in):
    reader = signed_in(member)
    too_long = report(reader, 1, note="x" * 501)
    assert too_long.status_code == 400 and b"500 characters" in too_long.content
    assert report(reader, "one").status_code == report(reader, 1, reason="").status_code == 400
    assert not Report.objects.exists()

    codes = {report(reader, key, note="\0x\r\n" * 250).status_code for key in range(20)}
    refused = report(reader, 20)

    assert codes == {302} and Report.objects.count() == 20
    assert refused.status_code == 429 and b"up to 20 tweets" in refused.content


def test_the_form_does_not_tell_which_tweets_are_known(member, fan, signed_in, refresh):
    assert b"Three" not in signed_in(member).get("/report/?tweet=3").content
    refresh()
    assert b"Three" in signed_in(member).get("/report/?tweet=3").content


def test_old_log_entries_and_closed_reports_are_pruned(moderator, member, signed_in):
    for tweet_id in (1, 2, 3):
        report(signed_in(member), tweet_id)
    do(moderator, "ratings/tweet", "remove", 1, 2)
    long_ago = timezone.now() - timedelta(days=400)
    Report.objects.update(created_at=long_ago)
    Report.objects.filter(tweet=1).update(closed_at=long_ago)
    LogEntry.objects.filter(subject="tweet 1").update(at=long_ago)

    tasks.prune()

    assert set(Report.objects.values_list("tweet", flat=True)) == {2, 3}
    assert LogEntry.objects.get().subject == "tweet 2"
