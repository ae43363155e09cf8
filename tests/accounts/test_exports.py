import csv
import io
import json

import pytest
from django.test import Client
from django.utils import timezone

from recommender.simulator.files import read_votes
from tests.accounts.archives import TWEET, likes, upload
from tweetrate.accounts.profiles import follows_set, member_link_x
from tweetrate.base.clock import format_us, now_us
from tweetrate.feed.muting import mute_add
from tweetrate.moderation.reports import report_send
from tweetrate.ownership.deletion import member_delete
from tweetrate.ownership.imports.storing import imports_advance
from tweetrate.ownership.models import ImportPart
from tweetrate.ratings.models import FIRST_SNOWFLAKE_US, Tweet

LONG_AGO = "2024-05-01T12:00:00.123456Z"
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "'=quoted", 'a;=1,"b"\n=2']


def export(client, kind):
    return b"".join(client.get("/export/", {"format": kind}).streaming_content)


def export_of(votes):
    return json.dumps({"votes": votes, "version": 1, "format": "tweetrate-export"}).encode()


def state(member):
    claims = member.claims.exclude(text="")
    return (
        set(member.ratings.values_list("tweet", "value", "voted_us", "reach")),
        set(claims.values_list("tweet", "text", "author_handle")),
    )


@pytest.fixture
def history(signed_in, member, vote):
    for first, when in [(10, LONG_AGO), (20, None)]:
        vote(member, first, 1, when, text="Liked 🙂", author_handle="Bo", author_id="8")
        vote(member, first + 1, -1, when, text="Disliked", links=["https://a.example/"])
        vote(member, first + 2, 0, when)
        vote(member, first + 3, 1, when, visibility="protected")
    for number, text in enumerate(FORMULAS):
        vote(member, 100 + number, text=text)
    upload(signed_in, likes({TWEET: "From the archive"}))
    member_link_x(member, 42, "ada", proved=True)
    follows_set(member, {5: "cy", 6: ""}, replace=True)
    for typed in ["@bo", "#tag", "example.com", '"node.js"', "two words"]:
        mute_add(member.pk, typed)
    member.ignored_terms.create(term="site:a.example")
    member.seen.create(tweet_id=10)
    report_send(member, 11, "spam", "A note")


@pytest.fixture
def newcomer(make_member):
    client = Client()
    client.member = make_member("newcomer")
    client.force_login(client.member)
    return client


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_moves_every_vote_to_an_empty_server(history, signed_in, member, newcomer, kind):
    file, before = export(signed_in, kind), state(member)
    member_delete(member)
    assert not Tweet.objects.exists()

    upload(newcomer, file)
    upload(newcomer, file)

    assert state(newcomer.member) == before
    assert [job.votes_added for job in newcomer.member.imports.order_by("pk")] == [16, 0]
    assert set(Tweet.objects.values_list("text")) == {("",)}
    assert set(Tweet.objects.filter(likes=1).values_list("pk", flat=True)) == {
        *(10, 20),
        *range(100, 107),
    }


def test_json_holds_the_rest_too_and_moves_it(history, signed_in, newcomer):
    file = export(signed_in, "json")
    upload(newcomer, file)

    first, second = json.loads(file), json.loads(export(newcomer, "json"))

    for name in ("follows", "mutes", "removed_terms"):
        assert first[name] == second[name] != []
    assert (first["member"]["x_proved"], second["member"]["x_proved"]) == (True, False)
    assert second["member"]["x_id"] == "42" and second["votes"][0]["author_id"] == "8"
    assert (first["seen"][0]["tweet_id"], first["reports"][0]["note"]) == ("10", "A note")
    assert first["devices"][0].keys() == {"name", "version", "created_at"}


def test_an_export_holds_nothing_of_others_nor_removed_text(history, newcomer, vote):
    assert json.loads(export(newcomer, "json"))["votes"] == []
    vote(newcomer.member, TWEET)
    vote(newcomer.member, 10, text="Liked 🙂")
    Tweet.objects.filter(pk=10).update(removed_at=timezone.now())

    votes = json.loads(export(newcomer, "json"))["votes"]

    assert [(one["tweet_id"], one.get("text")) for one in votes] == [
        ("10", None),
        (str(TWEET), None),
    ]


def test_csv_has_no_live_formula(history, signed_in, member):
    member.username = "-reader"
    member.save()

    rows = list(csv.DictReader(io.StringIO(export(signed_in, "csv").decode("utf-8-sig"))))

    cells = [cell for row in rows for name, cell in row.items() if name != "value"]
    assert "'=1+1" in cells and not any(cell.startswith(tuple("=+-@＝")) for cell in cells)


def test_csv_that_a_spreadsheet_saved_loses_no_id(signed_in, member):
    saved = (
        "member;tweet_id;value;voted_at;source;author_handle;text;url\r\n;;;;;;;\r\n"
        f"a;1,68356E+18;-1;{LONG_AGO};vote;;;https://x.com/i/status/{TWEET}\r\n"
        f"a;1,68356E+18;-1;{LONG_AGO};vote;;;\r\n"
    )

    upload(signed_in, saved.encode())

    assert member.ratings.get().tweet_id == TWEET
    assert "line 4: tweet_id" in member.imports.get().notes


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_the_simulator_reads_an_export(history, signed_in, member, tmp_path, kind):
    (path := tmp_path / f"export.{kind}").write_bytes(export(signed_in, kind))

    votes = read_votes(path)

    assert set(zip(votes.items, votes.values, strict=True)) == {one[:2] for one in state(member)[0]}


def test_the_later_vote_stands_and_any_beats_an_archives_like(signed_in, member, vote):
    vote(member, 1, 0, "2025-01-01T00:00:00Z")
    vote(member, 2, 1, "2020-01-01T00:00:00Z")
    upload(signed_in, likes({TWEET: "Liked"}))
    times = {1: LONG_AGO, 2: LONG_AGO, TWEET: "2020-01-01"}

    upload(
        signed_in,
        export_of([{"tweet_id": str(k), "value": -1, "voted_at": at} for k, at in times.items()]),
    )

    assert dict(member.ratings.values_list("tweet", "value")) == {1: 0, 2: -1, TWEET: -1}
    assert not Tweet.objects.filter(likes=1).exists()


@pytest.mark.parametrize("backdated", [False, True])
def test_recent_likes_keep_to_the_limit_on_votes(signed_in, member, vote, backdated):
    just_posted = (now_us() - FIRST_SNOWFLAKE_US) // 1000 << 22
    first, when = (just_posted, LONG_AGO) if backdated else (1, format_us(now_us()))
    votes = [{"tweet_id": str(first + n), "value": 1, "voted_at": when} for n in range(700)]

    upload(signed_in, export_of(votes))
    assert member.ratings.count() == 300
    assert vote(member, TWEET)["status"] == "stored"
    ImportPart.objects.update(due_us=0)
    imports_advance(seconds=60)

    assert member.ratings.count() == 401
    assert member.imports.get().state == "running"


def test_a_file_cannot_publish_text_or_blank_old_tweets(signed_in, make_member, vote):
    vote(make_member("other"), 2, text="Public")
    old = {"value": 1, "voted_at": LONG_AGO}
    forged = {"tweet_id": "1", "text": "Forged", "visibility": "public", **old}

    upload(signed_in, export_of([forged, {"tweet_id": "2", "source": "protected", **old}]))

    assert dict(Tweet.objects.values_list("pk", "text")) == {1: "", 2: "Public"}
