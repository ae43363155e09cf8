"""Script, formula and template payloads go into each text field, and come out as text."""

import csv
import io
import re
from html.parser import HTMLParser
from urllib.parse import quote
from xml.etree import ElementTree

import pytest

from tests.site.addresses import urls
from tests.site.world import body, signed_in

SHOWN = {
    *("username", "group", "text", "own text", "author_name", "device", "new device"),
    *("mute", "report", "invitation", "query"),
}
EVALUATED = "ran!!"


def payload(field):
    return f"""=1+1"onx=1 'onx=1 ><script>{field}</script>{{{{'ra'|add:'n!!'}}}}"""


class Reading(HTMLParser):
    """What a browser would run, and what it would take as text."""

    def __init__(self, markup):
        super().__init__()
        self.live, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        values = {name: value or "" for name, value in attrs}
        self.text += " ".join(values.values())
        if tag == "script" and "src" not in values and values.get("type") != "application/json":
            self.live.append(tag)
        self.live += [name for name in values if re.match(r"on[a-z]|style$", name)]
        self.live += [value for value in values.values() if value.startswith("javascript:")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def world(make_world):
    return make_world(payload)


def pages(world):
    query = quote(payload("query"))
    for member in (world.owner, world.staff):
        client = signed_in(member)
        for name, url in urls(world).items():
            yield url, client.get(url)
            if name == "library" or name.endswith("changelist"):
                yield url, client.get(f"{url}?q={query}")
    owner, typed = signed_in(world.owner), payload("query")
    for url, fields in {
        "/library/": {"url": typed, "value": typed},
        "/taste/mutes/": {"mute": typed},
        "/taste/terms/": {"restore": typed},
        "/login/": {"username": typed, "password": "wrong", "next": typed},
        f"/link/?key={world.values['invitation']}": {"username": typed},
    }.items():
        yield url, owner.post(url, fields, follow=True)


def test_pages_show_every_payload_as_text(world):
    reached = set()

    for url, response in pages(world):
        text = body(response)
        assert EVALUATED not in text, url
        if response.get("Content-Type", "").startswith("text/html"):
            page = Reading(text)
            assert page.live == [], url
            reached |= {field for field in SHOWN if payload(field) in page.text}
        else:
            assert response["X-Content-Type-Options"] == "nosniff", url

    assert reached == SHOWN


def test_atom_holds_payloads_as_text(client, world):
    [entry] = ElementTree.fromstring(client.get(world.atom).content).findall("{*}entry")

    summary = Reading(entry.findtext("{*}summary"))

    assert summary.live == []
    assert payload("text") in summary.text
    assert entry.find("{*}title").get("type", "text") == "text"
    assert not list(entry.find("{*}title"))


def test_the_api_returns_payloads_as_they_came(api, world):
    [entry] = api(world.owner).get("/api/v1/feed").json()["results"]

    assert entry["tweet"]["text"].startswith(payload("text"))
    assert entry["tweet"]["author_name"] == payload("author_name")
    assert api(world.owner).get("/api/v1/taste").json()["mutes"][0]["text"] == payload("mute")


def test_no_cell_of_the_csv_export_is_a_formula(world):
    table = body(signed_in(world.owner).get("/export/?format=csv"))

    cells = {cell for row in csv.reader(io.StringIO(table)) for cell in row}

    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-1"}
    for field in ("username", "text", "own text"):
        assert any(payload(field) in cell for cell in cells)
