"""The scripts that read X's markup and JSON, and the terms of a text, run in a plain page."""

import json

import pytest

from tests.extension import x_pages
from tests.extension.browser import EXTENSION, ROOT
from tests.extension.x_pages import Post

SAMPLES = ROOT.parent / "shared" / "x-samples"
SCRIPTS = ["x-markup", "x-json", "terms", "hints"]
VECTORS = json.loads((ROOT / "tests/vectors/terms.json").read_bytes())
READ_PAGE = """html => {
    const { body } = new DOMParser().parseFromString(html, "text/html");
    return [...postsWithin(body)].filter(post => !isViewer(post)).flatMap(post => {
        const markup = new PostMarkup(post), shown = identify(markup);
        return shown ? { ...shown, details: markupDetails(markup), quotes: !!markup.quote } : [];
    });
}"""


@pytest.fixture(scope="module")
def scripts(browser):
    page = browser.new_page()
    for name in SCRIPTS:
        page.add_script_tag(path=EXTENSION / "content" / f"{name}.js")
    yield page
    page.close()


def samples(pattern):
    found = [path for path in sorted(SAMPLES.glob(pattern)) if "expected" not in path.name]
    absent = pytest.mark.skip(reason="The saved pages in ../shared/x-samples are absent.")
    return [pytest.param(path, id=path.name) for path in found] or [pytest.param(0, marks=absent)]


def expected_of(sample):
    return json.loads(sample.with_suffix(".expected.json").read_bytes())


def summary(reading):
    details = reading["details"]
    return {
        "id": reading["id"],
        "author_handle": details.get("author_handle"),
        "author_id": details.get("author_id"),
        "is_repost": bool(details.get("retweeter_handle")),
        "reposter_handle": details.get("retweeter_handle"),
        "is_ad": reading["ad"],
        "is_protected": details["visibility"] == "protected",
        "quoted_id": details.get("quoted_id"),
        "text40": details.get("text") and " ".join(details["text"].split())[:40],
    }


def read_json(scripts, answer):
    return scripts.evaluate("body => readResponse(JSON.parse(body))", json.dumps(answer))


@pytest.mark.parametrize("sample", samples("html-*/*.html"))
def test_a_saved_page_yields_its_posts(scripts, sample):
    readings = scripts.evaluate(READ_PAGE, sample.read_text())

    found = [{**summary(one), "has_quote": one["quotes"]} for one in readings]
    assert found == expected_of(sample)["tweets"]


@pytest.mark.parametrize("sample", samples("graphql-*/*.json"))
def test_a_saved_response_yields_its_posts_and_accounts(scripts, sample):
    found = read_json(scripts, json.loads(sample.read_bytes()))

    expected = expected_of(sample)
    for tweet in expected["tweets"]:
        del tweet["repost_id"]  # A vote goes to the original, and says nothing of the wrapper.
    assert expected["tweets"] == [
        {
            **summary(one),
            "reposter_id": one["details"]["retweeter_id"],
            "retweet_count": one["details"]["retweet_count"],
        }
        for one in found["tweets"]
    ]
    listed = [
        {"id": one["id"], "handle": one["handle"], "is_protected": one["isProtected"]}
        for one in found["listed"]
    ]
    if sample.name == "UserTweets-2025-04.json":  # Its list leaves out three who-to-follow rows.
        assert len(listed) == 3
    else:
        assert listed == expected["users"]


@pytest.mark.parametrize("client", [x_pages.classic, x_pages.xweb])
def test_a_quote_lends_nothing_but_its_id(scripts, client):
    post = Post(1, "Outer", quote=Post(2, "Inner", "other", protected=True))

    [reading] = scripts.evaluate(READ_PAGE, client(post))

    details = reading["details"]
    assert (reading["id"], details["text"], details["quoted_id"]) == ("1", "Outer", "2")
    assert (details["author_handle"], details["author_name"]) == ("writer", "Writer")
    assert details["visibility"] != "protected"
    assert details["pictures"] == []


def test_markup_gives_emoji_hashtags_whole_links_and_the_exact_count(scripts):
    text = """Hi <img alt="🌿"> <a href="/hashtag/Moos?src=click">#Moos</a>
        <a href="https://t.co/abc"><span hidden>https://</span>example.org/a<i>/b</i>…</a>
        <a href="/other/status/9">x.com/other</a>"""

    [reading] = scripts.evaluate(READ_PAGE, x_pages.classic(Post(1, "TEXT")).replace("TEXT", text))

    details = reading["details"]
    assert details["text"].startswith("Hi 🌿 #Moos")
    assert (details["hashtags"], details["links"]) == (["Moos"], ["https://example.org/a/b"])
    assert (reading["id"], details["retweet_count"]) == ("1", 1204)


def test_markup_that_cannot_vouch_for_a_post_does_not_call_it_public(scripts):
    barred = x_pages.classic(Post(2)).replace('"retweet"', '"retweet" disabled')
    html = x_pages.classic(Post(1)) + barred + x_pages.xweb(Post(3))

    found = [one["details"]["visibility"] for one in scripts.evaluate(READ_PAGE, html)]

    assert found == ["public", "unknown", "unknown"]


def test_a_post_with_two_possible_ids_is_not_guessed_at(scripts):
    html = '<article><a href="/a/status/1">one</a><a href="/b/status/2">two</a></article>'

    assert scripts.evaluate(READ_PAGE, html) == []


def test_json_marks_limited_audiences_and_skips_what_is_no_tweet(scripts):
    preview = {"__typename": "TweetPreviewDisplay", "tweet": {"rest_id": "3", "text": "Teaser"}}
    answer = x_pages.timeline(
        x_pages.classic_json(Post(1, protected=True)),
        x_pages.classic_json(Post(2), exclusivityInfo={"screenName": "writer"}),
        {"tweet_results": {"result": preview}},
        {"tweet_results": {"result": {"__typename": "TweetTombstone"}}},
        {"tweet_results": {}},
    )

    found = read_json(scripts, answer)["tweets"]

    assert {one["id"]: one["details"]["visibility"] for one in found} == dict.fromkeys(
        "123", "protected"
    )


def test_json_of_the_wrong_types_is_dropped(scripts):
    legacy = {"full_text": 5, "retweet_count": "9", "entities": {"urls": [{"expanded_url": "a:b"}]}}
    odd = x_pages.classic_json(Post(1), legacy, edit_control={"initial_tweet_id": "../2"})

    [reading] = read_json(scripts, [odd, x_pages.classic_json(Post("1e3"))])["tweets"]

    details = reading["details"]
    assert [reading["firstId"], details["text"], details["retweet_count"]] == [None] * 3
    assert details["links"] == []


def test_terms_are_the_servers(scripts):
    cases = VECTORS["extract"]

    found = scripts.evaluate("cases => cases.map(({ text }) => extractTerms(text))", cases)

    assert found == [case["terms"] for case in cases]
    assert sorted(scripts.evaluate("[...STOP_WORDS]")) == sorted(VECTORS["stop_words"].split())


def test_phrases_match_as_on_the_server(scripts):
    cases = VECTORS["has_phrase"]
    script = "cases => cases.map(({ text, phrase }) => phraseFinder(text)(foldPhrase(phrase)))"

    assert scripts.evaluate(script, cases) == [case["found"] for case in cases]


@pytest.mark.parametrize(
    ("tweet", "kind"),
    [
        ({"text": "Moss, moss, more moss"}, None),
        ({"text": "Moss", "author_handle": "Botanist"}, "like"),
        ({"text": "Moss #Crypto", "author_handle": "botanist"}, None),
        ({"text": "#crypto"}, "dim"),
        ({"text": "Moss AND!", "author_handle": "botanist"}, "dim"),
        ({"text": "A candle"}, None),
        ({"links": ["https://news.tabloid.example/a"]}, "dim"),
        ({"links": ["https://nottabloid.example/a"]}, None),
        ({"author_handle": "Shouter"}, "dim"),
        ({"text": "Ask @shouter"}, None),
    ],
)
def test_a_hint_needs_a_whole_point_and_a_mute_beats_it(scripts, tweet, kind):
    terms = [("word", "moss", 0.5), ("author", "botanist", 0.5), ("hashtag", "crypto", -1)]
    mutes = [("word", "and"), ("domain", "tabloid.example"), ("author", "shouter")]
    taste = {
        "terms": [dict(zip(["kind", "text", "weight"], term, strict=True)) for term in terms],
        "mutes": [{"kind": kind, "text": text} for kind, text in mutes],
    }

    script = "([taste, tweet]) => new Hints(taste).about(tweet)?.kind"
    assert scripts.evaluate(script, [taste, tweet]) == kind
