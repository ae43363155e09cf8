import json
import re

from playwright.sync_api import expect

from tests.accounts.archives import likes, zipped
from tests.accounts.fake_x import embed
from tests.support.server import kill_tree
from tests.support.services import eventually

LIKES = 8000


def test_setting_up_importing_through_a_killed_worker_and_exporting(install, browser, x, tmp_path):
    server = install(TWEETRATE_OEMBED="on", TWEETRATE_OEMBED_URL=f"{x.url}/oembed")
    link = server.run("link", "setup").stdout.strip()
    server.start("web")
    server.spawn("beat")
    worker = server.spawn("worker", "slow")
    page = browser.new_context().new_page()
    page.goto(server.url + link)
    page.get_by_label("Username").fill("owner")
    for field in page.locator("[type=password]").all():
        field.fill("plum-orchard-42")
    page.get_by_role("button", name="Create my account").click()

    page.goto(f"{server.url}/import/")
    with (tmp_path / "huge.zip").open("wb") as huge:
        huge.truncate(201 * 1024 * 1024)
    picker = page.locator("#files")
    picker.set_input_files(huge.name)
    assert "up to 200 MB" in picker.evaluate("input => input.validationMessage")
    archive = zipped({"data/like.js": likes(dict.fromkeys(range(100, 100 + LIKES), "Tea"))})
    picker.set_input_files({"name": "x.zip", "mimeType": "application/zip", "buffer": archive})
    page.get_by_role("button", name="Import").click()
    eventually(lambda: server.query("SELECT 1 FROM ratings_rating LIMIT 1"))
    kill_tree(worker)
    assert server.query("SELECT state FROM ownership_import") == [("running",)]
    expect(page.locator("#jobs")).to_contain_text(re.compile(r"[1-7],000 of 8,000"))

    x.embeds[7] = embed(7, "Told by X")
    pasting = page.context.new_page()
    pasting.goto(f"{server.url}/library/")
    pasting.get_by_label("by its link").fill("https://x.com/i/status/7")
    pasting.get_by_label("by its link").press("Enter")
    expect(pasting.get_by_text("Liked 1 tweet.")).to_be_visible(timeout=20_000)
    pasting.close()
    server.spawn("worker", "slow")
    expect(page.locator("#jobs")).to_contain_text("8,000 of 8,000 votes added", timeout=60_000)
    eventually(lambda: server.query("SELECT 1 FROM ratings_tweet WHERE text = 'Told by X'"))

    page.goto(f"{server.url}/account/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON").click()
    assert len(json.loads(download.value.path().read_bytes())["votes"]) == LIKES + 1
    assert x.asked == [7]
    page.context.close()
