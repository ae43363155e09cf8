"""A small server on which every page has something to show."""

from types import SimpleNamespace
from urllib.parse import quote

from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Link
from tweetrate.accounts.tokens import token_create
from tweetrate.feed.atom import atom_key_create

FIRST = 1790000000000000000


def signed_in(member):
    client = Client(headers={"accept": "text/html,*/*;q=0.8"})
    client.force_login(member)
    return client


def world_make(make_member, api, vote, refresh, say):
    """`say(field)` gives the text that goes into each field that a person can fill."""
    owner, staff = (
        make_member(say("username")),
        make_member("staff", is_staff=True, is_superuser=True),
    )
    others = [make_member(f"other{number}") for number in range(3)]
    Group.objects.create(name=say("group"))
    details = {
        "text": f"{say('text')} #mosses https://example.org/{say('link').replace(' ', '')}",
        "author_name": say("author_name"),
        "author_handle": "botanist",
        "hashtags": ["mosses", say("hashtag")],
        "links": ["https://example.org/'onx='1{{7}}", "javascript:alert(1)", say("link")],
        "pictures": ["https://pbs.twimg.com/media/a", f"https://pbs.twimg.com/{say('picture')}"],
    }
    for number in range(6):
        for voter in [owner, *others] if number < 4 else others:
            vote(voter, FIRST + number, **details)
    for number in range(6, 10):
        vote(owner, FIRST + number, -1, text=f"{say('own text')} #coins", visibility="unknown")
    api(owner).post("/api/v1/seen", {"tweet_ids": [str(FIRST + 4)]})
    api(owner).put("/api/v1/follows", {"follows": [{"id": "77", "handle": "followed"}]})
    token_create(owner, say("device"))
    refresh()
    site = signed_in(owner)
    site.post("/taste/mutes/", {"mute": say("mute")})
    site.post("/taste/terms/", {"remove": "#mosses"})
    site.post(f"/report/?tweet={FIRST}", {"reason": "other", "note": say("report")})
    likes = 'window.YTD.like.part0 = [{"like": {"tweetId": "5", "fullText": "Old"}}]'
    site.post("/import/", {"files": SimpleUploadedFile("like.js", likes.encode())})
    invitation = link_create(Link.Purpose.INVITE, by=staff, note=say("invitation"))
    values = {
        "tweet": FIRST,
        "invitation": invitation.partition("=")[2],
        "device": quote(say("new device")),
        "token_id": owner.tokens.last().pk,
        "key": owner.pk,
        "app_label": "ratings",
        "content_type_id": 1,
        "object_id": 1,
    }
    atom = f"/atom/feed.xml?key={atom_key_create(owner)}"
    return SimpleNamespace(owner=owner, staff=staff, other=others[0], atom=atom, values=values)


def body(response):
    return response.getvalue().decode(errors="replace")
