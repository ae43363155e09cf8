import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tweetrate.accounts.models import Activity, Member
from tweetrate.base.clock import DAY, HOUR, now_us
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.feed.keeper import Keeper
from tweetrate.feed.learning import learning_is_due, model_learn
from tweetrate.feed.models import Neighborhood, Score, Taste
from tweetrate.feed.packing import neighbors_unpack, ranking_unpack
from tweetrate.feed.tasks import prune_changes
from tweetrate.ratings.bulk import ratings_load
from tweetrate.ratings.datasets import members_add, tweets_add
from tweetrate.ratings.models import Rating


@pytest.fixture
def trio(make_member, vote):
    members = list(map(make_member, "abc"))
    for number, one in enumerate(members):
        vote(one, 1)
        vote(one, 10 + number)
    return members


def writes(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return [one["sql"] for one in queries if not one["sql"].lstrip().startswith("SELECT")]


def neighbors(member):
    return set(neighbors_unpack(Neighborhood.objects.get(pk=member.pk).entries)["member"].tolist())


def listed(member):
    return set(ranking_unpack(Score.objects.get(pk=member.pk).entries).tweets.tolist())


def test_with_nothing_new_nothing_is_written(trio, api, refresh):
    api(trio[0]).get("/api/v1/feed")
    assert writes(refresh)
    api(trio[0]).get("/api/v1/feed")

    assert writes(refresh) == []
    assert writes(Keeper(0, 1).recommend) == []


def test_an_absent_member_is_refreshed_only_on_coming_back(trio, api, vote, refresh):
    a, b, _ = trio
    refresh()
    Activity.objects.filter(pk=a.pk).update(active_us=now_us() - 30 * DAY)
    vote(b, 20)
    refresh()
    assert 20 not in listed(a)

    assert api(a).get("/api/v1/feed").json()["updating"]
    refresh()
    assert 20 in listed(a)


def test_a_crowd_of_voters_is_not_rewritten_at_every_tick(
    make_member, api, vote, refresh, monkeypatch
):
    monkeypatch.setattr("tweetrate.feed.keeper._SPARE_LISTS", 0)
    reader, voter, liker = map(make_member, ("reader", "voter", "liker"))
    for one in (reader, voter, liker):
        vote(one, 1)
    api(reader).get("/api/v1/feed")
    refresh()

    vote(liker, 2)
    refresh()
    assert (listed(reader), listed(voter)) == ({2}, set())

    vote(voter, 3)
    refresh()
    assert listed(voter) == {2}


def test_a_row_refuses_a_write_from_an_older_tick(trio, vote, refresh):
    a, b, _ = trio
    behind = Keeper(0, 1)
    replica = behind.compare()
    needs = behind._needs("TRUE", [])
    vote(b, 20)
    refresh()

    behind.rewrite(replica, needs)

    assert 20 in listed(a)


def test_a_faded_vote_leaves_the_rows_with_no_new_vote(trio, refresh, monkeypatch):
    a, b, c = trio
    # With a half-life of 90 days, a vote falls to 0.05 after 388.97 days.
    Rating.objects.filter(member=c).update(voted_us=now_us() - int(388.9 * DAY))
    refresh()
    assert neighbors(a) == {b.pk, c.pk}

    monkeypatch.setattr("tweetrate.feed.keeper.now_us", lambda: now_us() + 3 * HOUR)
    refresh()
    refresh()
    assert neighbors(a) == {b.pk}


def test_a_suspended_member_leaves_even_absent_members_rows(trio, refresh):
    a, b, c = trio
    refresh()
    Activity.objects.filter(pk=b.pk).update(active_us=0)

    for suspended_at, expected in ((timezone.now(), {b.pk}), (None, {b.pk, c.pk})):
        Member.objects.filter(pk=c.pk).update(suspended_at=suspended_at)
        changes_record(Change.Kind.MEMBER, [c.pk])
        refresh()
        assert neighbors(a) == expected
        assert (12 in listed(a)) == (c.pk in expected)
        assert not Neighborhood.objects.filter(pk=b.pk).exists()


def test_archive_likes_make_neighbours_but_no_recommendations(trio, make_member, refresh):
    owner = make_member("owner")
    tweets_add([50], {})
    seconds = np.full(2, now_us() // 10**6)
    ratings_load(
        np.full(2, owner.pk),
        np.array([1, 50]),
        np.ones(2, int),
        seconds,
        reach=Rating.Reach.ARCHIVE,
    )
    refresh()

    assert owner.pk in neighbors(trio[0])
    assert 50 not in listed(trio[0])


def test_private_text_shapes_only_its_senders_taste(make_member, vote, refresh):
    sender, other = make_member("sender"), make_member("other")
    for tweet_id in range(25):
        text = f"Notes on sourdough, part w{tweet_id}"
        vote(sender, tweet_id, text=text, author_handle="Baker", visibility="unknown")
        vote(other, tweet_id)
    refresh()

    assert {"@baker", "sourdough"} <= {term for term, _ in Taste.objects.get(pk=sender.pk).terms}
    assert Taste.objects.get(pk=other.pk).terms == []


def test_two_workers_write_what_one_does(db):
    rng = np.random.default_rng(0)
    members = members_add([f"user{n}" for n in range(40)])
    tweets_add(list(range(150)), {})
    seconds = now_us() // 10**6 - rng.integers(0, 86_400, 900)
    ratings_load(
        rng.choice(members, 900), rng.integers(0, 150, 900), rng.choice([1, 1, -1], 900), seconds
    )
    moment = now_us()

    def tables(shares):
        Score.objects.all().delete()
        for share in range(shares):
            Keeper(share, shares).rewrite_all(moment)
        return {pk: bytes(entries) for pk, entries in Score.objects.values_list("pk", "entries")}

    assert len(tables(1)) == 40
    assert tables(2) == tables(1)


def test_a_learned_model_is_stored_as_text_and_reaches_the_workers(db):
    from recommender.simulator.community import generate

    votes = generate(members=80, days=14, seed=1, end=now_us() // 10**6).votes
    members = members_add([f"user{n}" for n in range(80)])
    tweets_add(np.unique(votes.tweets).tolist(), {})
    ratings_load(members[votes.members], votes.tweets, votes.values, votes.times)
    running = Keeper(0, 1)
    assert running.compare().engine.export_model() is None

    assert learning_is_due()
    run = model_learn()

    assert not learning_is_due()
    assert run.adopted and run.score > run.formula_score
    for keeper in (running, Keeper(0, 1)):
        assert keeper.compare().engine.export_model() == run.data


def test_old_changes_are_pruned_once_every_worker_has_them(trio, refresh):
    changes_record(Change.Kind.PROFILE, [trio[0].pk])
    refresh()
    changes_record(Change.Kind.PROFILE, [trio[1].pk])
    Change.objects.update(stored_us=now_us() - 2 * DAY)

    prune_changes()

    assert list(Change.objects.values_list("subject", flat=True)) == [trio[1].pk]
