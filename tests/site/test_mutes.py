import re

import pytest

from tests.site.reading import tweets, words
from tweetrate.feed import muting


@pytest.mark.parametrize(
    ("typed", "kind", "text"),
    [
        (" @Some_One ", "author", "some_one"),
        ("https://x.com/Ann/status/12?s=20", "author", "ann"),
        ("twitter.com/Ann", "author", "ann"),
        ("#WorldCup", "hashtag", "worldcup"),
        ("＃東京", "hashtag", "東京"),
        ("https://x.com/hashtag/Caf%C3%A9?src=hashtag_click", "hashtag", "café"),
        ("HTTPS://www.Example.com:8080/a/b?c=d", "domain", "example.com"),
        ("News.Example.co.uk/story", "domain", "news.example.co.uk"),
        ("*.example.com", "domain", "example.com"),
        ("AND", "word", "and"),
        ("Season   Finale", "word", "season finale"),
        ("“Node.js”", "word", "node.js"),
        ("3.14", "word", "3.14"),
        ("C++", "word", "c++"),
        ("🎉", "word", "🎉"),
    ],
)
def test_a_mute_is_understood_as_typed(typed, kind, text):
    assert muting.mute_parse(typed) == (kind, text)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (" \x00", "Type what to mute"),
        ("a" * 256, "up to 255 characters"),
        ("@two words", "Expected an X handle"),
        ("#one #two", "A hashtag is one word"),
        ("https://t.co/abc", "does not tell its site"),
        ("https://x.com/i/status/12", "names no author"),
    ],
)
def test_a_bad_mute_is_refused_with_its_cause(site, member, typed, said):
    assert said in words(site.post("/taste/mutes/", {"mute": typed}, follow=True))
    assert not member.mutes.exists()


def test_mutes_act_at_once_on_feed_and_top_but_not_the_library(site, vote, member, others, refresh):
    details = {
        1: {"text": "This AND!"},
        2: {"text": "A candle"},
        3: {"text": "Hello", "author_handle": "Loud"},
        4: {"text": "Goal #WorldCup"},
        5: {"text": "Read https://t.co/a", "links": ["https://live.example.com/a"]},
        6: {"text": "Read https://notexample.com/and #worldcups", "author_handle": "louder"},
        7: {"text": "The season\nfinale"},
    }
    for tweet, sent in details.items():
        vote(others[0], tweet, **sent)
    refresh()

    for typed in ("and", "@loud", "#worldcup", "example.com", "Season finale"):
        site.post("/taste/mutes/", {"mute": typed})

    assert sorted(tweets(site.get("/"))) == sorted(tweets(site.get("/top/"))) == [2, 6]
    vote(member, 1)
    assert tweets(site.get("/library/")) == [1]
    site.post("/taste/mutes/", {"unmute": "author:loud"})
    assert sorted(tweets(site.get("/"))) == [2, 3, 6]


@pytest.mark.parametrize("host", ["example.com", "example.xn--p1ai", "192.0.2.1"])
def test_the_mute_that_a_card_offers_hides_its_site(site, vote, others, refresh, host):
    vote(others[0], 1, text="Read this", links=[f"https://{host}/story"])
    refresh()
    [offered] = re.findall(r'data-mute="([^"]+)"', site.get("/").text)

    site.post("/taste/mutes/", {"mute": offered})

    assert tweets(site.get("/")) == []


def test_the_limit_on_mutes(site, member, monkeypatch):
    monkeypatch.setattr(muting, "MAX_MUTES", 1)

    said = [words(site.post("/taste/mutes/", {"mute": one}, follow=True)) for one in "aAb"]

    assert "Muted tweets with “a”." in said[0]
    assert "You had already muted" in said[1]
    assert "up to 1 mutes" in said[2]
    assert member.mutes.count() == 1
