import shutil

import pytest
from django.conf import settings as django_settings

from tests.support.server import Server
from tests.support.services import Postgres

CHROMIUM_ARGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Each window would start a renderer for its address bar. This replaces Playwright's own list.
    "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,SpareRendererForSitePerProcess,RenderDocument,PaintHolding,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,OptimizationHints,"
    "NetworkTimeServiceQuerying,MediaRouter,LensOverlay,Translate",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def postgres():
    server = Postgres("-F")
    yield server
    server.close()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if django_settings.ON_POSTGRES:
        django_settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture
def make_member(db):
    from tweetrate.accounts.models import Member

    return lambda name, **fields: Member.objects.create_user(name, **fields)


@pytest.fixture
def member(make_member):
    return make_member("reader")


@pytest.fixture
def api(db):
    """api(member) is a JSON client that carries a token of that member."""
    from rest_framework.test import APIClient

    from tweetrate.accounts.tokens import token_create

    clients = {}

    def client_for(member):
        if member.pk not in clients:
            clients[member.pk] = client = APIClient()
            client.default_format = "json"
            client.credentials(HTTP_AUTHORIZATION=f"Bearer {token_create(member, 'Test')}")
        return clients[member.pk]

    return client_for


@pytest.fixture
def vote(api):
    """vote(member, 7, -1, text="...") posts one vote and returns its result. Details are public."""

    def cast(member, tweet_id, value=1, voted_at=None, **details):
        one = {"tweet_id": str(tweet_id), "value": value, "voted_at": voted_at}
        if details:
            one["tweet"] = {"visibility": "public", **details}
        response = api(member).post("/api/v1/votes", {"votes": [one]})
        assert response.status_code == 200, response.content
        return response.json()["results"][0]

    return cast


@pytest.fixture
def refresh(db):
    """refresh() does in this process what an engine worker does at each beat."""
    from tweetrate.feed.keeper import Keeper

    keeper = Keeper(0, 1)

    def beat():
        keeper.compare()
        keeper.recommend()

    return beat


@pytest.fixture
def install(tmp_path):
    """install(**settings) is a Server on a new data folder, not yet started."""
    servers = []

    def make(**settings):
        servers.append(Server(tmp_path / f"install-{len(servers)}", **settings))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()
        if server.log.exists():
            print(server.log.read_text()[-6000:])


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as instance:
        yield instance


@pytest.fixture(scope="session")
def browser(playwright):
    path = shutil.which("chromium")
    assert path, "chromium is not on PATH"
    instance = playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGS)
    yield instance
    instance.close()


def pytest_collection_modifyitems(items):
    """Mark the tests that `make test` runs again on PostgreSQL, and start the long files first."""
    items.sort(key=lambda item: item.path.parent.name not in ("operations", "extension", "site"))
    for item in items:
        uses_database = {"db", "transactional_db"} & set(item.fixturenames)
        if uses_database or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if "playwright" in item.fixturenames:
            item.add_marker("browser")
