import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.admin.pages import do, listed
from tweetrate.accounts.profiles import follows_set, member_link_x
from tweetrate.dashboard import paging
from tweetrate.dashboard.diagnosis import diagnose
from tweetrate.feed.models import Mute, RankingModel
from tweetrate.feed.reading import seen_record
from tweetrate.moderation.reports import report_send
from tweetrate.ratings.models import Rating, Tweet

HOSTILE = "<script>alert(1)</script>"


def test_every_list_filter_and_row_opens(root, member, make_member, vote, refresh):
    for voter in (member, make_member("fan")):
        vote(voter, 1, text=HOSTILE, author_handle="poet", author_name=HOSTILE)
    vote(voter, 2, text=HOSTILE)
    follows_set(member, {5: "poet"}, replace=True)
    report_send(member, 1, "spam", HOSTILE)
    do(root, "accounts/member", "reset", member.pk)
    RankingModel.objects.create(votes=3, adopted=False, seconds=1, tick=1)
    refresh()

    for model, page in admin.site._registry.items():
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        walk = root.get(url).context["cl"]
        rows = [f"{url}{row.pk}/change/" for row in walk.result_list[:2]]
        options = [(one.parameter_name, key) for one in walk.filter_specs for key in one.options]
        odd = f"{url}?o=2.-3&all=&q=%27%25+@+member:+tweet:x+{10**19 - 1}"
        for address in [url, odd, *rows, *(f"{url}?{name}={key}" for name, key in options)]:
            response = root.get(address)
            assert response.status_code == 200, address
            assert HOSTILE.encode() not in response.content, address
        assert rows or page.opts.model_name == "group"


def test_searches_and_filters_find_the_right_rows(root, member, make_member, vote):
    other, big = make_member("Other"), 1_800_000_000_000_000_001
    vote(member, big, text="Comets in 2061", author_handle="Poet", author_id="500500")
    vote(member, 2, -1, text="Bread", hashtags=["baking"])
    vote(other, 2)
    member_link_x(other, 600600, "other_x")
    ratings = list(Rating.objects.order_by("pk").values_list("pk", flat=True))

    for query in ("comets 2061", "@POET", "account:500500", f"https://x.com/a/status/{big}?s=1"):
        assert listed(root, "ratings/tweet", q=query) == [big], query
    assert listed(root, "ratings/tweet", q="baking") == [2]
    assert listed(root, "ratings/tweet", q="bread @poet") == []
    for query in ("oth", "@other_x", "600600", "member:other"):
        assert listed(root, "accounts/member", q=query) == [other.pk], query
    assert listed(root, "ratings/rating", q="reader") == ratings[1::-1]
    assert listed(root, "ratings/rating", q="2", value="like") == ratings[2:]
    assert listed(root, "ratings/rating", q="nobody") == []
    assert len(listed(root, "ratings/claim", q="@poet")) == 1


def test_a_member_shows_the_fields_of_the_thesis(root, member, api, vote):
    vote(member, 1)
    vote(member, 2, 0)
    profile = {"x_id": "600600", "tweets_published": 1234}
    api(member).patch("/api/v1/me", profile, HTTP_X_TWEETRATE_VERSION="1.2.3")

    page = root.get("/admin/accounts/member/?q=reader").content.decode()

    for cell in ('x_id">600600<', 'published">1234<', 'rated">1<', 'version">1.2.3<'):
        assert cell in page
    assert 'field-extension"><img src="/static/admin/img/icon-yes.svg"' in page


@pytest.mark.parametrize("query, step", [("", 1), ("?q=rare", 40), ("?q=@poet", 2)])
def test_paging_neither_repeats_nor_skips_when_it_stops_early(
    query, step, root, member, vote, monkeypatch
):
    monkeypatch.setattr(paging, "FIRST_WINDOW", 30 if step > 1 else 2000)
    monkeypatch.setattr(paging, "LOOKING_SECONDS", -1)
    vote(member, 0, text="rare", author_handle="poet")
    author = Tweet.objects.get().author
    Tweet.objects.bulk_create(
        Tweet(id=key, text="" if key % 40 else "rare", author=None if key % 2 else author)
        for key in range(1, 121)
    )

    keys, pages = [], 0
    while query is not None:
        walk = root.get(f"/admin/ratings/tweet/{query}").context["cl"]
        keys, query, pages = keys + [row.pk for row in walk.result_list], walk.next_url, pages + 1

    assert keys == list(range(120, -1, -step)) and pages > 1


def test_a_lists_queries_do_not_grow_with_its_rows(root, make_member, vote, refresh):
    tables = "accounts/member ratings/tweet ratings/rating ratings/claim feed/score"
    counts = []
    for numbers in (range(1), range(1, 5)):
        for number in numbers:
            voter = make_member(f"voter{number}")
            vote(voter, number, text="Text", author_handle=f"poet{number}")
            report_send(voter, number, "spam", "")
        refresh()
        with CaptureQueriesContext(connection) as queries:
            for table in [*tables.split(), "moderation/report", "moderation/logentry"]:
                listed(root, table)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert not any(query["sql"].startswith("SELECT COUNT") for query in queries)


def test_the_diagnosis_names_why_each_tweet_is_left_out(root, member, make_member, vote, refresh):
    fan = make_member("fan")
    vote(member, 1)
    for key in range(1, 9):
        vote(fan, key, text=f"Number{key}", author_handle=f"poet{key}")
    refresh()
    do(root, "ratings/tweet", "remove", 2)
    Tweet.objects.filter(pk=3).update(last_liked_us=1)
    Mute.objects.create(member=member, kind="word", text="number4")
    vote(member, 5, -1)
    seen_record(member.pk, [6])
    member_link_x(member, None, "poet7")

    found = diagnose(member)

    fates = [entry.fate.name for entry in sorted(found.entries, key=lambda entry: entry.tweet_id)]
    assert fates == ["REMOVED", "STALE", "MUTED", "VOTED", "SEEN", "OWN", "SHOWN"]
    assert "The feed has 1 of the 7" in found.findings[0]
    for page in ("score", "neighborhood"):
        assert b">fan</a>" in root.get(f"/admin/feed/{page}/{member.pk}/change/").content
    assert b"Number8" in root.get(f"/admin/feed/score/{member.pk}/change/").content
    seen_record(member.pk, [8])
    assert (
        "empty because all on its list is left out: 2 already shown" in diagnose(member).findings[0]
    )


def test_the_diagnosis_says_why_a_feed_is_empty_or_not_personal(
    root, member, make_member, vote, refresh
):
    def page():
        return root.get(f"/admin/accounts/member/{member.pk}/feed/").content.decode()

    assert "empty because its list is" in page() and "no list of their own" in page()
    vote(make_member("stranger"), 1)
    vote(member, 2, -1)
    refresh()
    assert "they have liked nothing" in page()
    vote(member, 3)
    refresh()
    assert "nobody has lately liked enough" in page()
