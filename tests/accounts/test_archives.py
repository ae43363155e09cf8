import json
import zipfile
from pathlib import Path

import pytest
from django.db import OperationalError
from django.test import Client

from tests.accounts.archives import TWEET, likes, script, upload, zipped
from tweetrate.accounts.profiles import member_link_x
from tweetrate.feed.selectors import Place, cards_for
from tweetrate.ownership import views
from tweetrate.ownership.imports import files, intake, votes
from tweetrate.ownership.imports.storing import imports_advance
from tweetrate.ownership.models import Import, ImportPart
from tweetrate.ratings.models import Claim, Rating, Tweet

SAMPLES = Path(__file__).parents[3] / "shared" / "x-samples" / "archive"
ACCOUNT = script("account", [{"accountId": "42", "username": "Ada", "email": "a@example.invalid"}])
FOLLOWING = script("following", [{"accountId": "5"}, {"accountId": "6"}])


def text_for(member, tweet_id):
    return next(cards_for(member.pk, [tweet_id], Place.OWN)).text


def test_a_zip_gives_likes_follows_and_the_account_and_nothing_is_kept(signed_in, member):
    archive = {
        "twitter/data/like.js": likes({TWEET: "Fish &amp; chips?a&copy=1"}),
        "twitter/data/like-part1.js": likes({20: "Very old"}, part=1),
        "twitter/data/following.js": FOLLOWING,
        "twitter/data/account.js": ACCOUNT,
        "twitter/data/direct-messages.js": "a secret",
        "__MACOSX/twitter/data/._like.js": "\0",
    }

    upload(signed_in, zipped(archive), run=False)
    waiting = b"".join(ImportPart.objects.values_list("records", flat=True))
    assert b"secret" not in waiting and b"example.invalid" not in waiting
    assert "0 of 2 votes" in signed_in.get("/import/").text
    imports_advance(seconds=60)

    member.refresh_from_db()
    assert {r.tweet_id: f"{r.voted_at:%F}" for r in member.ratings.all()} == {
        TWEET: "2023-07-24",
        20: "2010-11-04",
    }
    assert text_for(member, TWEET) == "Fish & chips?a&copy=1"
    assert (member.follows.count(), str(member.x_account), member.x_proved) == (2, "@ada", False)
    assert "2 of 2 votes added" in signed_in.get("/import/").text
    assert not ImportPart.objects.exists()


@pytest.mark.parametrize("folder", ["2021-11", "2023-09", "2026-03", "multipart-derived"])
def test_real_archives(signed_in, member, folder):
    if not SAMPLES.exists():
        pytest.skip("The sample archives are not beside this checkout.")
    paths = {path.name: path.read_bytes() for path in (SAMPLES / folder / "data").iterdir()}
    everything = b"".join(text for name, text in paths.items() if name.startswith(("like", "fol")))

    upload(signed_in, zipped({f"data/{name}": content for name, content in paths.items()}))

    assert member.ratings.count() == everything.count(b'"tweetId"') > 0
    assert member.claims.count() == everything.count(b'"fullText"') - everything.count(b"{learnm")
    assert member.follows.count() == everything.count(b'"accountId"')


def test_archive_likes_reach_nobody_else(signed_in, make_member):
    upload(signed_in, likes({TWEET: "Private words"}), FOLLOWING)

    assert Tweet.objects.values_list("likes", "last_liked_us", "text").get() == (0, 0, "")
    assert Rating.objects.get().reach == Rating.Reach.ARCHIVE
    assert text_for(make_member("other"), TWEET) == ""


def test_an_archive_replaces_nothing(signed_in, member, vote):
    member_link_x(member, 9, "mine")
    vote(member, TWEET, -1, "2001-01-01T00:00:00Z", text="From the page")
    vote(member, 2, 0)
    vote(member, 3, 1, visibility="protected")
    before = list(Rating.objects.order_by("pk").values()), list(Claim.objects.values())

    upload(signed_in, likes(dict.fromkeys([TWEET, 2, 3], "From the archive")), ACCOUNT)

    assert (list(Rating.objects.order_by("pk").values()), list(Claim.objects.values())) == before
    member.refresh_from_db()
    assert member.x_account.x_id == 9


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (None, ""),
        ("This Post is from a suspended account. {learnmore}", ""),
        ("Dieser Post stammt von einem gesperrten Account. {learnmore}", ""),
        ("This Tweet is unavailable.", ""),
        ("This Tweet is unavailable. Or is it?", "This Tweet is unavailable. Or is it?"),
        ("nul\0", "nul"),
        ("x" * 25_001, ""),
    ],
    ids=range(7),
)
def test_notices_and_bad_text_are_dropped_and_the_like_counts(signed_in, member, text, kept):
    upload(signed_in, likes({TWEET: text}))

    assert text_for(member, TWEET) == kept


def test_a_text_cut_in_the_middle_of_an_emoji_does_not_spoil_the_file(signed_in, member):
    upload(signed_in, likes({1: "Cut \ud83d", 2: "Whole 🙂"}))

    assert text_for(member, 1).startswith("Cut") and text_for(member, 2) == "Whole 🙂"


def test_a_file_that_an_editor_saved_is_read_and_bad_records_are_named(signed_in, member):
    saved = b"\xef\xbb\xbf" + likes({1: "a", "x": "b", 3: "c"}).replace(b"\n", b"\r\n") + b"\r\n"

    upload(signed_in, saved)

    assert member.ratings.count() == 2
    assert "upload, record 2: tweetId" in signed_in.get("/import/").text


MANY = likes(dict.fromkeys(range(1, 1201), "Tea"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>", "another kind"),
        (MANY[:-9], "cut short"),
        (MANY + b"; alert(1)", "JSON is invalid"),
        (MANY.decode().encode("utf-16"), "not UTF-8"),
        (script("tweets", [{}]), "another part"),
        (likes({}), "no likes or follows"),
        (ACCOUNT, "no likes or follows"),
        (script("like", [{"tweetId": 5}]), "as a string"),
        (json.dumps([1] * 2000).encode(), "unreadable"),
        (b'{"votes": []}', "not a TweetRate export"),
        (zipped({"data/like.js": MANY})[:-40], "damaged"),
        (zipped({"data/account.js": ACCOUNT}), "no like.js"),
        (zipped({"like.js": MANY}, zipfile.ZIP_BZIP2), "unusual zip"),
        (zipped({"like.js": b"[" + b" " * 3 * files.MB + b"]"}), "limit of 2 MB"),
        (zipped({"like.js": b'[{"like": "' + b"a" * 3 * files.MB}), "limit of 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_cause_and_changes_nothing(signed_in, content, cause):
    response = upload(signed_in, content)

    assert response.status_code == 400 and cause in response.context["error"]
    assert not (Import.objects.exists() or ImportPart.objects.exists() or Rating.objects.exists())


def test_a_zip_is_refused_by_its_declared_size_and_held_to_it(signed_in):
    def declaring(size):
        archive = bytearray(zipped({"like.js": MANY}))
        at = archive.rindex(b"PK\x01\x02") + 24
        archive[at : at + 4] = size.to_bytes(4, "little")
        return upload(signed_in, bytes(archive)).context["error"]

    assert "limit of 500 MB" in declaring(files.MAX_UNPACKED + 1)
    assert "damaged" in declaring(2000)


def test_too_large_an_upload_is_refused_unread(signed_in):
    response = signed_in.post("/import/", CONTENT_LENGTH=str(views.MAX_UPLOAD + files.MB))

    assert response.status_code == 413 and "up to 200 MB" in response.context["error"]


def test_uploads_need_the_csrf_token_and_no_other_page_takes_a_file(member, rf):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(member)

    assert upload(strict, MANY).status_code == 403
    with Path(__file__).open("rb") as file:
        assert not rf.post("/login/", {"file": file}).FILES


def test_only_a_few_imports_wait_at_once(signed_in):
    answers = [upload(signed_in, FOLLOWING, run=False) for _ in range(intake.MAX_UNFINISHED + 1)]

    assert [answer.status_code for answer in answers[-2:]] == [302, 400]


def test_a_run_that_dies_midway_loses_and_doubles_nothing(signed_in, member, monkeypatch):
    def die(tweet_ids):
        raise OperationalError

    upload(signed_in, MANY, run=False)
    imports_advance(seconds=0)
    with monkeypatch.context() as patched, pytest.raises(OperationalError):
        patched.setattr(votes, "likes_recount", die)
        imports_advance(seconds=0)
    assert member.ratings.count() == Import.objects.get().votes_done == 1000

    imports_advance(seconds=60)

    assert Import.objects.values_list("state", "votes_added").get() == ("done", 1200)
    assert len(set(member.ratings.values_list("stored_us"))) == 1200


def test_runs_that_overlap_store_each_part_once(at_once, signed_in):
    upload(signed_in, MANY, FOLLOWING, run=False)

    at_once(lambda _: imports_advance(seconds=60), 3)

    assert Import.objects.values_list("state", "votes_done").get() == ("done", 1200)


def test_an_import_that_cannot_be_stored_fails_and_holds_up_no_other(signed_in, member):
    upload(signed_in, likes({1: "a"}), run=False)
    ImportPart.objects.update(records=b"[[]]")

    upload(signed_in, likes({2: "b"}))

    assert "This import failed" in signed_in.get("/import/").text
    assert member.ratings.get().tweet_id == 2
