import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tweetrate.base.clock import DAY, HOUR, SECOND, now_us
from tweetrate.dashboard import figures, tallies
from tweetrate.dashboard.models import Day, HalfHour
from tweetrate.feed.models import RankingModel, Seen
from tweetrate.feed.reading import seen_record
from tweetrate.moderation.reports import report_send
from tweetrate.ratings.bulk import ratings_load
from tweetrate.ratings.models import Rating, Tweet


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(tallies, "_REST_A_MEMBER_US", 0)


@pytest.fixture
def community(member, make_member, vote, refresh):
    """The member was shown four of a neighbour's likes, and liked one."""
    fan = make_member("fan", extension_version="1.0.0")
    vote(member, 1)
    for key in range(1, 7):
        vote(fan, key, text=f"Number{key}")
    refresh()
    seen_record(member.pk, [2, 3, 4, 5])
    vote(member, 2)
    vote(member, 3, -1)
    refresh()
    tallies.tallies_update()


def chart(title):
    return next(one for one in figures.dashboard_figures()["charts"] if one.title == title)


def votes_load(member, days_ago, first_tweet, **options):
    tweets = np.arange(len(days_ago)) + first_tweet
    Tweet.objects.bulk_create(Tweet(id=key) for key in tweets.tolist())
    ones, times = np.ones_like(tweets), (now_us() - np.array(days_ago) * DAY) // SECOND
    ratings_load(ones * member.pk, tweets, ones, times, rows_a_turn=2, **options)


def test_an_empty_dashboard_says_so(root):
    page = root.get("/admin/").content
    assert b"Nothing is tallied yet" in page and b"the fixed formula ranks" in page


def test_the_dashboard_shows_the_tallies(community, root):
    tiles = root.get("/admin/").context["tiles"]

    assert [tiles[name] for name in ("Members", "Active in 7 days")] == ["2", "2"]
    assert sum(chart("Votes a day").series["Votes"]) == 9
    assert tiles["Personal feeds"] == "50%"
    assert chart("Like rate by source").values == [("Neighbours", 0.25, "25.0% of 4")]
    assert chart("Extension versions").values == [("1.0.0", 1, "1")]
    assert chart("Task times").blocks and chart("Engine lag").rows


def test_a_sighting_counts_once_as_it_settles(community, monkeypatch, make_member):
    monkeypatch.setattr(tallies, "ROWS_A_STEP", 1)
    for hours in (2, 3):
        monkeypatch.setattr(tallies, "now_us", lambda hours=hours: now_us() + hours * HOUR)
        make_member(f"newcomer{hours}")
        tallies.tallies_update()
        assert chart("Like rate by source").values == [("Neighbours", 0.25, "25.0% of 4")]
    assert [day.sources for day in Day.objects.all() if day.sources] == [[[1, 4, 1]]]
    assert Seen.objects.count() == 4


def test_imported_votes_land_on_their_days_in_small_steps(member, make_member, monkeypatch):
    monkeypatch.setattr(tallies, "ROWS_A_STEP", 3)
    votes_load(member, [1, 1, 1, 2, 2, 5, 400], 100)
    votes_load(make_member("other"), [1], 200)
    votes_load(member, [1, 3], 300, reach=Rating.Reach.ARCHIVE)

    tallies.tallies_update(seconds=0)
    assert sum(chart("Votes a day").series["Votes"]) == 4
    tallies.tallies_update()

    assert chart("Votes a day").series["Votes"][-6:] == [1, 0, 0, 2, 4, 0]
    assert chart("Active members").series["Members"][-6:] == [1, 0, 0, 1, 2, 0]


def test_overlapping_runs_count_a_vote_once(member, monkeypatch):
    votes_load(member, [1, 1], 100)
    sample = tallies._engine_sample

    def overtaken(now):
        monkeypatch.setattr(tallies, "_engine_sample", sample)
        votes_load(member, [1], 200)
        tallies.tallies_update()
        return sample(now)

    monkeypatch.setattr(tallies, "_engine_sample", overtaken)
    tallies.tallies_update()

    assert sum(chart("Votes a day").series["Votes"]) == 3


def test_an_idle_tally_is_one_query(community, django_assert_num_queries):
    with django_assert_num_queries(1):
        tallies.tallies_update()


def test_old_tallies_are_dropped(community, monkeypatch, make_member):
    monkeypatch.setattr(tallies, "now_us", lambda: now_us() + 31 * DAY)
    make_member("newcomer")
    tallies.tallies_update()
    assert Day.objects.count() == HalfHour.objects.count() == 1


def test_the_dashboard_reads_no_big_table_but_for_the_lag(community):
    with CaptureQueriesContext(connection) as queries:
        figures.dashboard_figures()
    big = ("ratings_", "accounts_", "feed_seen", "feed_score")
    reads = [query["sql"] for query in queries if any(name in query["sql"] for name in big)]
    assert all('"tick"' in read and "LIMIT" in read for read in reads)


def test_a_stalled_engine_is_called_out(root, member, vote):
    vote(member, 1)
    Rating.objects.update(stored_us=now_us() - HOUR)
    tallies.tallies_update()
    assert b"falling behind" in root.get("/admin/").content
    assert 3600 <= HalfHour.objects.get().lag_seconds < 4000


@pytest.mark.django_db
def test_the_current_model_is_compared_on_the_latest_run():
    def scores_after(**run):
        RankingModel.objects.create(votes=1, seconds=1, tick=1, **run)
        return [value[:2] for value in chart("Model against the fixed formula").values]

    first = scores_after(adopted=False, score=0.1, current_score=0.2, formula_score=0.2)
    assert first == [("Fixed formula, in use", 0.2), ("Not adopted", 0.1)]
    second = scores_after(adopted=True, score=0.4, current_score=0.3, formula_score=0.3)
    assert second == [("Current model", 0.4), ("Fixed formula", 0.3)]
    third = scores_after(adopted=False, score=0.2, current_score=0.5, formula_score=0.1)
    assert third == [("Current model", 0.5), ("Fixed formula", 0.1), ("Not adopted", 0.2)]


def test_the_pages_work_on_a_phone_under_the_strict_policy(
    transactional_db, community, root, member, live_server, browser
):
    report_send(member, 4, "spam", "A" * 300)
    url = live_server.url.replace("localhost", "127.0.0.1")
    cookie = {"name": "sessionid", "value": root.cookies["sessionid"].value, "url": url}
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        context.add_cookies([cookie])
        page, errors = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        for path in (f"accounts/member/{member.pk}/feed/", "moderation/report/", ""):
            page.goto(f"{url}/admin/{path}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.locator("rect").first.bounding_box()["height"] > 50

        page.locator(".tiles a").click()
        page.get_by_role("link", name="#").click()
        page.get_by_role("link", name="Remove the tweet").click()
        page.get_by_role("button", name="Remove the tweet").click()

        assert "0 shown" in page.locator(".paginator").inner_text()
    assert Tweet.objects.get(pk=4).removed_at and errors == []
