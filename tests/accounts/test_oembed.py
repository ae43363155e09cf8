import pytest
from django.db.models import F

from tests.accounts.fake_x import NOT_FOUND, PROTECTED, embed
from tweetrate.base.clock import DAY, HOUR, MINUTE, now_us
from tweetrate.base.ticks import stamp_pending
from tweetrate.feed.selectors import Place, cards_for
from tweetrate.ratings.checks import TWEETS_A_RUN, checks_run, daily_checks_queue
from tweetrate.ratings.claims import verdict_set
from tweetrate.ratings.models import Checker, Embed, Rating, Tweet

PICTURE = "https://pbs.twimg.com/media/a.jpg"
LONG = "A thought that runs on and on. " * 20 + "The end."


@pytest.fixture(autouse=True)
def address(settings, x):
    settings.OEMBED_URL = f"{x.url}/oembed"


@pytest.fixture
def shown(make_member):
    """shown(7) is the card that somebody who never voted gets, or None."""
    onlooker = make_member("onlooker")
    return lambda tweet_id: next(cards_for(onlooker.pk, [tweet_id], Place.TOP), None)


def a_day_passes():
    stamp_pending(Rating)
    Rating.objects.update(voted_us=F("voted_us") - DAY)
    Embed.objects.update(asked_us=F("asked_us") - DAY - 1, due_us=F("due_us") - DAY)
    Checker.objects.update(paused_until_us=0)
    daily_checks_queue()
    checks_run()


@pytest.mark.parametrize("stamped", [False, True])
def test_a_pasted_link_is_filled_in_at_once_and_asked_about_once(x, vote, member, shown, stamped):
    x.embeds[7] = embed(7, "Tea & <b>cake</b>\nat #Four")
    vote(member, 7)
    if stamped:
        stamp_pending(Rating)

    checks_run()
    daily_checks_queue()
    checks_run()

    card = shown(7)
    assert card.text == "Tea & <b>cake</b>\nat #Four"
    assert (card.author_handle, card.author_name, card.hashtags) == ("Ada", "Ada L", ["four"])
    assert x.asked == [7]


@pytest.mark.parametrize(
    ("claimed", "told", "expected", "keeps_picture"),
    [
        ("Buy my coin", "Good morning", "told", False),
        ("Good morning. Buy my coin", "Good morning", "told", False),
        ("Well… buy my coin", "Well…", "told", False),
        ("Good morning https://coin.example", "Good morning", "told", False),
        ("Read https://a.example/b", "Read https://t.co/x pic.twitter.com/y", "claimed", True),
        ("I  agree ❤️", "@bo @cy I agree ❤", "claimed", True),
        ("", "pic.twitter.com/y", "claimed", True),
        (LONG, LONG[:275] + "… https://t.co/x", "claimed", True),
        (LONG, LONG[:278], "claimed", True),
        (LONG[:60] + "…", LONG[:200], "told", True),
        ("Buy my coin. " + LONG, LONG[:275] + "…", "told", False),
    ],
)
def test_forged_text_is_corrected_and_true_text_kept(
    x, vote, member, shown, claimed, told, expected, keeps_picture
):
    x.embeds[7] = embed(7, told)
    vote(member, 7, text=claimed, author_handle="someone_else", pictures=[PICTURE])

    a_day_passes()

    card = shown(7)
    assert card.text == {"told": told, "claimed": claimed}[expected]
    assert (card.author_handle, bool(card.pictures)) == ("Ada", keeps_picture)
    assert next(cards_for(member.pk, [7], Place.OWN)).text == claimed


def test_forgers_cannot_outvote_x_afterwards(x, vote, make_member, shown):
    x.embeds[7] = embed(7, "True")
    vote(make_member("honest"), 7)
    checks_run()

    for name in "abc":
        vote(make_member(name), 7, text="Forged")

    assert shown(7).text == "True"


@pytest.mark.parametrize("answer", [NOT_FOUND, PROTECTED])
def test_a_tweet_that_is_gone_is_hidden_from_all_but_its_voters(x, vote, member, shown, answer):
    vote(member, 7, text="Hello")
    x.embeds[7] = answer

    a_day_passes()
    assert shown(7) is None and Tweet.objects.get().text == ""
    assert next(cards_for(member.pk, [7], Place.OWN)).text == "Hello"

    x.embeds[7] = embed(7, "Hello")
    a_day_passes()
    assert shown(7).text == "Hello"


@pytest.mark.parametrize(
    "answer",
    [
        None,
        (500, "Oops"),
        (429, {"errors": []}),
        (403, "<html>Access denied</html>"),
        (302, "", {"Location": "/login"}),
        (200, "<html>Sign in</html>"),
        (200, {"html": None}),
        (200, {**embed(7, "x")[1], "html": "<blockquote></blockquote>"}),
        embed(8, "The original of a retweet"),
    ],
)
def test_an_unclear_answer_changes_nothing(x, vote, member, answer):
    vote(member, 7, text="Hello")
    before = Tweet.objects.values().get()
    x.embeds[7] = answer

    a_day_passes()
    checks_run()

    assert Tweet.objects.values().get() == before and x.asked == [7]


def test_404_for_every_tweet_hides_nothing(x, vote, member, shown):
    for tweet_id in range(1, 5):
        vote(member, tweet_id, text="Hello")
        x.embeds[tweet_id] = embed(tweet_id, "Hello")
    a_day_passes()
    del x.embeds[1]
    a_day_passes()
    x.embeds.clear()
    a_day_passes()

    assert [bool(shown(tweet_id)) for tweet_id in range(1, 5)] == [False, True, True, True]


def test_runs_are_short_and_back_off(x, vote, member):
    def pause_after(answer):
        x.failures["oembed"] = answer
        Checker.objects.update(paused_until_us=0)
        checks_run()
        checks_run()
        return round((Checker.objects.get().paused_until_us - now_us()) / MINUTE)

    for tweet_id in range(1, 12):
        vote(member, tweet_id)
    answers = [(503, ""), (503, ""), (429, "", {"Retry-After": "3600"})]
    assert [pause_after(answer) for answer in answers] == [1, 2, HOUR // MINUTE]
    assert len(x.asked) == 3

    x.failures["oembed"] = PROTECTED
    Checker.objects.update(paused_until_us=0)
    checks_run()
    assert len(x.asked) == 3 + TWEETS_A_RUN and Checker.objects.get().failures == 0


def test_x_is_not_asked_about_what_nobody_else_is_shown(x, vote, member):
    vote(member, 1)
    Tweet.objects.update(imported=True)
    vote(member, 2, visibility="protected")
    vote(member, 3, -1, text="Disliked")
    vote(member, 4, voted_at="2020-01-01T00:00:00Z", text="Liked long ago")

    checks_run()
    a_day_passes()

    assert x.asked == []


def test_x_settles_a_false_label_of_protected(x, vote, member, make_member, shown):
    x.embeds[7] = embed(7, "Hello")
    vote(member, 7, text="Hello")
    vote(make_member("doubter"), 7, visibility="protected")
    assert shown(7).text == ""

    checks_run()

    assert shown(7).text == "Hello"


def test_x_never_brings_back_what_staff_hid(x, vote, member, shown):
    x.embeds[7] = embed(7, "Hello")
    vote(member, 7, text="Hello")
    daily_checks_queue()
    verdict_set([7], Tweet.Verdict.HIDDEN)

    a_day_passes()

    assert shown(7) is None and x.asked == []


def test_only_news_from_x_overrules_staff_who_called_a_tweet_public(x, vote, member, shown):
    vote(member, 7, text="Hello")
    a_day_passes()
    verdict_set([7], Tweet.Verdict.PUBLIC)
    a_day_passes()
    assert shown(7).text == "Hello"

    for x.embeds[7] in (embed(7, "Hello"), NOT_FOUND):
        a_day_passes()

    assert shown(7) is None
