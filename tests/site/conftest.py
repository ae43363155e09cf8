from functools import partial

import pytest
from playwright.sync_api import expect

from tests.site.world import signed_in, world_make

expect.set_options(timeout=20_000)


@pytest.fixture
def site(member):
    return signed_in(member)


@pytest.fixture
def others(make_member):
    return [make_member(f"other{number}") for number in range(6)]


@pytest.fixture
def make_world(make_member, api, vote, refresh):
    return partial(world_make, make_member, api, vote, refresh)


@pytest.fixture
def tab(browser):
    """A browser tab. A script's error, or anything that the policy blocks, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1100, "height": 700}), []
    context.on("weberror", lambda event: faults.append(event.error))
    context.on(
        "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
    )
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture
def site_url(live_server):
    """The tests' browser resolves no names."""
    return live_server.url.replace("localhost", "127.0.0.1")


@pytest.fixture
def sign_in(tab, site_url):
    def enter(member):
        session = signed_in(member).cookies["sessionid"].value
        tab.context.add_cookies([{"name": "sessionid", "value": session, "url": site_url}])

    return enter
