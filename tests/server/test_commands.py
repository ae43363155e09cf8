import time
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tweetrate.accounts.models import Member
from tweetrate.feed.models import Score
from tweetrate.ownership.exports import CSV_COLUMNS
from tweetrate.ratings.models import Rating, Tweet


@pytest.fixture
def run(db):
    def command(*words):
        printed = StringIO()
        call_command(*map(str, words), stdout=printed, stderr=printed)
        return printed.getvalue()

    return command


@pytest.fixture
def ratings(tmp_path):
    path = tmp_path / "votes.csv"
    rows = ["7,0,1,1600000000", "7,5,1,1600000010", "7,5,-1,1600000020", "8,0,1,1600000030"]
    path.write_text("\n".join(["user,item,rating,timestamp", *rows, "8,6,,1600000040"]))
    return path


def table():
    return list(Rating.objects.order_by("pk").values())


def test_an_import_says_what_it_did_and_a_second_changes_nothing(run, ratings):
    assert "3 added, 1 repeated, 1 rejected" in run("import_votes", ratings, "--shift-to-now")
    before = table()
    assert "0 added, 4 repeated, 1 rejected" in run("import_votes", ratings, "--shift-to-now")

    assert table() == before
    user7 = Member.objects.get(username="user7")
    assert dict(user7.ratings.values_list("tweet", "value")) == {0: 1, 5: -1}
    assert not user7.has_usable_password()
    assert dict(Tweet.objects.values_list("pk", "likes")) == {0: 2, 5: 0}
    assert abs(max(row["voted_us"] for row in before) / 1e6 - time.time()) < 600


def test_an_import_keeps_away_from_real_members(run, ratings, vote, member, make_member):
    vote(member, 0)
    with pytest.raises(CommandError, match="--merge"):
        run("import_votes", ratings)
    namesake = make_member("user8")
    with pytest.raises(CommandError, match="user8"):
        run("import_votes", ratings, "--merge")
    assert Rating.objects.count() == 1

    namesake.delete()
    run("import_votes", ratings, "--merge")
    assert Tweet.objects.get(pk=0).likes == 3


def test_a_large_import_reaches_every_page_of_the_votes_api(run, api, tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("".join(f"ada,{n},1,1600000000\n" for n in range(2500)))
    run("import_votes", path)

    client, url, got = api(Member.objects.get(username="user-ada")), "/api/v1/votes", []
    while url:
        page = client.get(url).json()
        got, url = got + [int(one["tweet_id"]) for one in page["results"]], page["next"]
    assert sorted(got) == list(range(2500))


def test_a_large_first_import_leaves_the_indexes_as_they_were(run, ratings, monkeypatch):
    def rules():
        return connection.introspection.get_constraints(connection.cursor(), "ratings_rating")

    monkeypatch.setattr("tweetrate.ratings.management.commands.import_votes._LARGE", 1)
    before = rules()

    assert "3 added" in run("import_votes", ratings)
    assert rules() == before


def test_an_imported_export_shares_no_archive_like_and_no_protected_vote(run, tmp_path):
    sources = ("vote", "archive", "protected")
    rows = [f"ada,{n},1,2026-01-01T00:00:00Z,{source},,," for n, source in enumerate(sources, 1)]
    (tmp_path / "export.csv").write_text("\n".join([",".join(CSV_COLUMNS), *rows]))

    run("import_votes", tmp_path / "export.csv")

    assert dict(Rating.objects.values_list("tweet", "reach")) == {1: 0, 2: 1, 3: 2}
    assert dict(Tweet.objects.values_list("pk", "likes")) == {1: 1, 2: 0, 3: 0}


def test_exported_votes_leave_out_what_is_not_shared(run, vote, member, tmp_path):
    vote(member, 2**62 + 1, -1, "2026-01-01T00:00:00Z")
    vote(member, 2, 0)
    vote(member, 3, visibility="protected")
    run("export_votes", tmp_path / "out.csv")

    rows = (tmp_path / "out.csv").read_text().split()
    assert rows == ["user,item,rating,timestamp", f"{member.pk},{2**62 + 1},-1,1767225600"]
    with pytest.raises(CommandError, match="exists"):
        run("export_votes", tmp_path / "out.csv")


def test_token_prints_only_the_token(run, client):
    with pytest.raises(CommandError, match="--create"):
        run("token", "newcomer")
    with pytest.raises(CommandError, match="valid username"):
        run("token", "a b", "--create")
    [token] = run("token", "newcomer", "--create").splitlines()

    me = client.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"})
    assert me.json()["username"] == "newcomer"


def test_rebuild_remakes_counts_and_lists(run, ratings):
    run("import_votes", ratings, "--shift-to-now")
    Tweet.objects.update(likes=99)

    run("rebuild")

    assert dict(Tweet.objects.values_list("pk", "likes")) == {0: 2, 5: 0}
    assert Score.objects.count() == 2


def test_no_model_has_changed_without_a_migration(run):
    assert "No changes detected" in run("makemigrations", "--check", "--dry-run")
