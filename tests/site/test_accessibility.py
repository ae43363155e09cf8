"""axe-core reads every page, light on a desktop and dark on a phone, under the site's policy."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.addresses import urls
from tests.site.world import signed_in

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async runOnly => {
    // Colours that are still fading from one scheme to the other would be measured halfway.
    while (document.getAnimations().length) document.getAnimations().forEach(one => one.cancel());
    const isSerious = rule => ["serious", "critical"].includes(rule.impact)
        && rule.enabled && !rule.tags.some(tag => ["experimental", "deprecated"].includes(tag));
    runOnly ??= axe._audit.rules.filter(isSerious).map(rule => rule.id);
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
    return violations.map(found => `${found.id}: ${found.nodes[0].html.slice(0, 120)}`);
}"""
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"
# Only these can differ with the colours and the width.
SECOND_LOOK = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "button-name"]


@pytest.fixture
def world(transactional_db, make_world):
    return make_world(lambda field: f"Some {field}" + "x" * 50 * (field in ("text", "mute")))


@pytest.fixture
def faults_of(tab, site_url):
    tab.add_init_script(path=AXE)
    hosts = set()
    tab.on("request", lambda request: hosts.add(request.url.split("/")[2]))

    def check(url):
        tab.emulate_media(color_scheme="light")
        tab.set_viewport_size({"width": 1200, "height": 800})
        tab.goto(site_url + url)
        if "docs" in url:
            expect(tab.get_by_text("/api/v1/taste")).to_be_visible()
        tab.evaluate("document.querySelector('details.menu')?.setAttribute('open', '')")
        found = tab.evaluate(SERIOUS, None)
        tab.emulate_media(color_scheme="dark")
        tab.set_viewport_size({"width": 360, "height": 740})
        found += tab.evaluate(SERIOUS, SECOND_LOOK) + ["too wide"] * tab.evaluate(TOO_WIDE)
        return [f"{url}: {fault}" for fault in found]

    yield check
    assert hosts <= {site_url.split("/")[2], "pbs.twimg.com"}


def pages_of(member, addresses):
    client = signed_in(member)
    answers = {url: client.get(url, headers={"accept": "text/html"}) for url in addresses}
    return [
        url
        for url, response in answers.items()
        if response.status_code == 200 and response["Content-Type"].startswith("text/html")
    ]


def test_a_fault_would_be_found(tab):
    tab.add_init_script(path=AXE)
    tab.goto("data:text/html,<html lang=en><title>A</title><button></button>")

    assert tab.evaluate(SERIOUS, None) == ["button-name: <button></button>"]


def test_the_members_pages(world, sign_in, faults_of):
    addresses = urls(world)
    open_pages = [addresses.pop("login"), addresses.pop("link"), "/link/?key=gone"]
    faults = [fault for url in open_pages for fault in faults_of(url)]
    sign_in(world.owner)
    pages = [*pages_of(world.owner, addresses.values()), "/library/?q=nothing&vote=like", "/gone/"]

    faults += [fault for url in pages for fault in faults_of(url)]

    assert len(pages) > 18
    assert not faults, "\n".join(faults)


def test_the_staffs_pages(world, sign_in, faults_of):
    sign_in(world.staff)
    addresses = [
        url for name, url in urls(world).items() if name.startswith(("admin:", "invitations"))
    ]
    pages = pages_of(world.staff, addresses)

    faults = [fault for url in pages for fault in faults_of(url)]

    assert len(pages) > 15
    assert not faults, "\n".join(faults)
