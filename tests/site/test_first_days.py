"""Three first days, each from its one-time link on, through the real server and its workers."""

import re

import pytest
from playwright.sync_api import expect

from tests.extension.browser import Browser
from tests.extension.x_pages import Post, classic, classic_json, page, timeline
from tests.support.services import eventually

FIRST = 2_050_000_000_000_000_000
GARDENS, FOOTBALL = FIRST + 100, FIRST + 200


@pytest.fixture
def extension(playwright, tmp_path):
    browser = Browser(playwright, tmp_path / "profile")
    yield browser
    browser.context.close()


def started(install, *words, **settings):
    """The server, and the link that it printed."""
    server = install(**settings)
    server.start("serve", *words)
    return server, eventually(lambda: re.search(r"http\S+/link/\S+", server.log.read_text()))[0]


def join(tab, link, name):
    tab.goto(link)
    tab.get_by_label("Username").fill(name)
    for box in tab.locator("[type=password]").all():
        box.fill("moss by the river")
    tab.get_by_role("button", name="Create my account").click()
    expect(tab.get_by_role("heading", name="Getting started")).to_be_visible()


def invitation(tab):
    """Make one as the staff member who is signed in, then sign out."""
    tab.get_by_role("link", name="Invitations").click()
    tab.get_by_label("Who is it for?").press("Enter")
    link = eventually(lambda: re.search(r"http[^\s\"<]+/link/\?key=[\w-]+", tab.content()))[0]
    tab.get_by_role("button", name="Sign out").click()
    return link


def cast(card, name):
    button = card.get_by_role("button", name=re.compile(f"^{name}"))
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")


def test_a_server_grows_from_one_person_to_thirty(install, extension):
    server, link = started(install)
    tab = extension.context.new_page()
    join(tab, link, "ada")

    one_person_alone_gets_a_library_and_hints_after_twenty_votes(server, tab, extension)
    tab.bring_to_front()
    the_thirtieth_colleague_gets_the_likes_of_those_who_vote_alike(server, tab)

    assert not extension.errors


def one_person_alone_gets_a_library_and_hints_after_twenty_votes(server, tab, extension):
    popup = extension.popup()
    popup.get_by_label("Your server's address").fill(server.url)
    with extension.context.expect_page() as opened:
        popup.get_by_role("button", name="Connect", exact=True).click()
    opened.value.get_by_role("button", name="Approve").click()
    expect(popup.get_by_role("status")).to_contain_text("Connected as ada")

    liked = [Post(FIRST + n, f"#mosses on stone {n}", "botanist") for n in range(10)]
    disliked = [Post(FIRST + n, f"#coins up by {n}", "trader") for n in range(10, 20)]
    extension.visit(page(*map(classic, liked + disliked))).bring_to_front()
    extension.load(timeline(*map(classic_json, liked + disliked)))
    for post in liked + disliked:
        extension.button(post.id, 1 if post in liked else -1).click()
    eventually(lambda: server.query("SELECT COUNT(*) FROM ratings_rating") == [(20,)])

    tab.bring_to_front()
    tab.reload()
    expect(tab.get_by_text("Done", exact=True)).to_have_count(2)
    tab.get_by_role("link", name="For you").click()
    expect(tab.get_by_text("You are the only member here")).to_be_visible()
    tab.goto(f"{server.url}/library/?q=stone+7")
    expect(tab.locator(".card .text")).to_have_text(["#mosses on stone 7"])
    eventually(lambda: server.query("SELECT 1 FROM feed_taste WHERE terms LIKE '%#coins%'"), 90)
    tab.get_by_role("link", name="My taste").click()
    expect(tab.get_by_label("Remove #mosses")).to_be_visible()

    def hints():
        extension.ask("syncNow")
        return [one.get_attribute("data-tweetrate-hint") for one in x.locator("article").all()]

    new = [Post(1, "More #mosses", "botanist"), Post(2, "More #coins", "trader"), Post(3, "Rain")]
    x = extension.visit(page(*map(classic, new)))
    x.bring_to_front()
    eventually(lambda: hints() == ["like", "dim", None], pause=0.5)


def the_thirtieth_colleague_gets_the_likes_of_those_who_vote_alike(server, tab):
    link = invitation(tab)
    for number, token in enumerate(server.tokens(*(f"colleague{n}" for n in range(28)))):
        topic, first = (("Gardens", GARDENS), ("Football", FOOTBALL))[number % 2]
        details = {"visibility": "public", "text": topic}
        ids = [str(first + n) for n in range(16) if (n + number // 2) % 4]
        votes = [{"tweet_id": one, "value": 1, "tweet": details} for one in ids]
        server.call(token, "POST", "votes", {"votes": votes}).raise_for_status()

    join(tab, link, "newcomer")
    tab.get_by_role("link", name="Library", exact=True).click()
    for number in range(4):
        tab.get_by_label("by its link").fill(f"https://x.com/i/status/{GARDENS + number}?s=20")
        tab.get_by_label("by its link").press("Enter")
        expect(tab.locator(".card")).to_have_count(number + 1)
    current = """SELECT 1 FROM feed_score s JOIN accounts_activity a USING (member_id)
        JOIN accounts_member m ON m.id = member_id
        WHERE username = 'newcomer' AND s.revision = a.revision"""
    eventually(lambda: server.query(current), 90)
    tab.get_by_role("link", name="For you").click()

    expect(tab.locator(".card:nth-of-type(-n + 12) .text")).to_have_text(["Gardens"] * 12)
    expect(tab.locator(".reason").first).to_have_text("Liked by members who vote like you")
    assert "colleague" not in tab.content()
    tab.get_by_role("link", name="Top", exact=True).click()
    expect(tab.locator(".rank").first).to_contain_text("12 likes today")
    assert "colleague" not in tab.content()


def test_a_newcomer_to_a_large_community_has_a_feed_that_becomes_their_own(install, tab):
    server, link = started(install, "--demo")
    eventually(lambda: server.query("SELECT 1 FROM feed_communitylist"), 90)
    tab.goto(link)
    join(tab, invitation(tab), "newcomer")
    expect(tab.locator(".reason")).to_have_text(["Liked in the community now"] * 6)
    tab.get_by_role("link", name="Go on in your feed").click()
    expect(tab.get_by_text("This is what the community likes now")).to_be_visible()
    first = tab.locator(".card .text").first.inner_text()

    for number in range(3):
        cast(tab.locator(".card").nth(number), "Like")

    expect(tab.get_by_text("Liked by members who vote like you").first).to_be_attached(
        timeout=90_000
    )
    expect(tab.locator(".card .text").first).to_have_text(first)
    eventually(lambda: tab.wait_for_timeout(100) or server.query("SELECT 1 FROM feed_seen"))
    tab.get_by_role("link", name="Seen", exact=True).click()
    expect(tab.locator(".card").first).to_be_visible()
