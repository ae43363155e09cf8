import re
from xml.etree import ElementTree

import pytest

from tests.site.reading import tweets
from tweetrate.feed.models import AtomKey


@pytest.fixture
def new_address(site):
    return lambda: re.search(r'value="(http[^"]+)"', site.post("/atom/", {"create": ""}).text)[1]


def entries(response):
    assert response["Content-Type"].startswith("application/atom+xml")
    return ElementTree.fromstring(response.content).findall("{*}entry")


def test_a_reader_gets_the_feed_and_marks_nothing(client, site, new_address, vote, others, refresh):
    vote(others[0], 1, text="Fish & <chips>\nsecond line", author_handle="ann")
    vote(others[0], 2, text="Private words", visibility="unknown")
    vote(others[0], 3, text="A spoiler")
    refresh()
    site.post("/taste/mutes/", {"mute": "spoiler"})

    found = {one.findtext("{*}id"): one for one in entries(client.get(new_address()))}

    assert [one.findtext("{*}title") for _, one in sorted(found.items())] == [
        "@ann: Fish & <chips> second line",
        "A tweet on X",
    ]
    summary = found["https://x.com/i/status/1"].findtext("{*}summary")
    assert "Fish &amp; &lt;chips&gt;<br>second line" in summary
    assert "Liked in the community now" in summary
    assert all(one.findtext("{*}updated") for one in found.values())
    assert sorted(tweets(site.get("/"))) == [1, 2]


def test_the_secret_is_shown_once_and_never_stored(site, new_address):
    secret = new_address().partition("key=")[2]

    assert secret not in site.get("/atom/").text
    assert secret not in str(AtomKey.objects.values().get())


def test_an_address_ends_when_replaced_revoked_or_deactivated(client, site, member, new_address):
    replaced, revoked = new_address(), new_address()
    assert [client.get(one).status_code for one in (replaced, revoked)] == [404, 200]

    site.post("/atom/", {"revoke": ""})
    assert client.get(revoked).status_code == 404

    last = new_address()
    member.is_active = False
    member.save()
    assert client.get(last).status_code == 404
