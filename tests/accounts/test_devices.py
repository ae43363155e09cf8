"""The server's pages for approving a browser, revoking it and getting the extension."""

import io
import json
import zipfile

import pytest
from django.test import Client

from tests.extension.browser import EXTENSION
from tweetrate.accounts.models import Token
from tweetrate.accounts.tokens import digest_of

SECRET = "made-by-the-extension"
REQUEST = {"key": digest_of(SECRET), "name": "Firefox on Linux"}


@pytest.fixture
def whoami(db):
    headers = {"Authorization": f"Bearer {SECRET}", "X-TweetRate-Version": "0.0.1"}
    return lambda: Client().get("/api/v1/me", headers=headers).json().get("username")


def test_only_the_approval_makes_the_token_work(signed_in, whoami):
    asked = signed_in.get("/connect/", REQUEST)
    assert f"{REQUEST['key'][:4]}-{REQUEST['key'][4:8]}".upper() in asked.text
    assert whoami() is None

    for _ in range(2):
        signed_in.post("/connect/", REQUEST)

    assert whoami() == "reader"
    assert [token.name for token in Token.objects.all()] == ["Firefox on Linux"]


def test_approving_needs_a_login_and_the_pages_own_form(member, whoami):
    client = Client(enforce_csrf_checks=True)
    assert REQUEST["key"] in client.get("/connect/", REQUEST).url
    client.force_login(member)

    assert client.post("/connect/", REQUEST).status_code == 403
    assert whoami() is None


def test_another_member_can_neither_take_nor_see_nor_revoke_a_device(
    signed_in, make_member, whoami
):
    signed_in.post("/connect/", REQUEST)
    signed_in.get("/devices/")

    signed_in.force_login(make_member("other"))

    assert signed_in.post("/connect/", REQUEST).status_code == 409
    assert "Firefox on Linux" not in signed_in.get("/devices/").text
    assert signed_in.post(f"/devices/{Token.objects.get().pk}/revoke/").status_code == 404
    assert whoami() == "reader"


@pytest.mark.parametrize("key", ["", "abc", "g" * 64, "a" * 65, "a" * 63 + "\0"])
def test_a_broken_key_is_refused(signed_in, key):
    assert signed_in.post("/connect/", {"key": key}).status_code == 400
    assert not Token.objects.exists()


def test_a_name_stays_text_and_is_cut_to_size(signed_in):
    request = {**REQUEST, "name": "<script>" * 50}

    pages = [
        signed_in.get("/connect/", request),
        signed_in.post("/connect/", request, follow=True),
    ]

    assert all("&lt;script&gt;" in one.text and "<script>" not in one.text for one in pages)
    assert len(Token.objects.get().name) == 80


def test_the_list_shows_an_old_version_and_revokes(signed_in, whoami):
    signed_in.post("/connect/", REQUEST)
    whoami()
    assert "extension 0.0.1 (this server offers" in signed_in.get("/devices/").text
    revoke = f"/devices/{Token.objects.get().pk}/revoke/"
    assert signed_in.get(revoke).status_code == 405

    listed = signed_in.post(revoke, follow=True)

    assert "No browser is connected" in listed.text
    assert whoami() is None


def test_the_download_is_the_extension_as_it_ships(signed_in):
    response = signed_in.get("/extension/tweetrate-extension.zip")

    packed = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    files = [path for path in EXTENSION.rglob("*") if path.is_file()]
    assert {name: packed.read(name) for name in packed.namelist()} == {
        path.relative_to(EXTENSION).as_posix(): path.read_bytes() for path in files
    }
    assert json.loads(packed.read("manifest.json"))["version"] in signed_in.get("/extension/").text


def test_firefox_is_offered_the_operators_signed_copy(signed_in, settings, tmp_path):
    settings.DATA_DIR, settings.PUBLIC_URL = tmp_path, "https://tweetrate.example.org"
    assert "Load Temporary Add-on" in signed_in.get("/extension/").text
    assert signed_in.get("/extension/tweetrate.xpi").status_code == 404

    (tmp_path / "tweetrate.xpi").write_bytes(b"signed")

    steps = signed_in.get("/extension/").text
    assert "Add to Firefox" in steps
    assert "<code>https://tweetrate.example.org</code>" in steps
    response = signed_in.get("/extension/tweetrate.xpi")
    assert (response["Content-Type"], response.getvalue()) == ("application/x-xpinstall", b"signed")
