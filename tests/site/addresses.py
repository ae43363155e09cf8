"""Every URL of the site, and what a GET of it answers to a stranger and to a plain member.

A new URL fails test_walk.py until it has its line here. The payload and accessibility tests then
visit it too.
"""

from typing import NamedTuple

from django.apps import apps
from django.contrib import admin
from django.urls import get_resolver, reverse

SIGN_IN = "sign in"


class Address(NamedTuple):
    stranger: int | str
    member: int | str
    # Filled in from the `world` fixture.
    query: str = ""


PAGE, ACTION, API = Address(SIGN_IN, 200), Address(SIGN_IN, 405), Address(401, 200)
ADDRESSES = {
    "feed": PAGE,
    "top": PAGE,
    "seen": PAGE,
    "library": PAGE,
    "taste": PAGE,
    "taste-terms": ACTION,
    "mutes": ACTION,
    "follow": PAGE,
    "welcome": PAGE,
    "atom-settings": PAGE,
    "atom": Address(404, 404),
    "report": Address(SIGN_IN, 200, "tweet={tweet}"),
    "login": Address(200, 200),
    "logout": Address(405, 405),
    "link": Address(200, 200, "key={invitation}"),
    "x-start": Address(405, 405),
    "x-callback": Address(404, 404),
    "account": PAGE,
    "password": PAGE,
    "unlink-x": ACTION,
    "clear-follows": ACTION,
    "delete-account": PAGE,
    "invitations": Address(SIGN_IN, 403),
    "import": PAGE,
    "export": PAGE,
    "connect": Address(SIGN_IN, 200, f"key={'a' * 64}&name={{device}}"),
    "devices": PAGE,
    "device-revoke": ACTION,
    "extension": PAGE,
    "extension-download": PAGE,
    "extension-signed": Address(SIGN_IN, 404),
    "healthz": Address(200, 200),
    "readyz": Address(401, 401),
    "metrics": Address(401, 401),
    "api:votes": API,
    "api:feed": API,
    "api:seen": Address(401, 405),
    "api:me": API,
    "api:follows": Address(401, 405),
    "api:token": Address(401, 405),
    "api:schema": API,
    "api:docs": API,
    "api:taste": API,
}

# The admin is closed to both. Each of its tables has the same views.
ADMIN_PAGES = """index login logout password_change password_change_done autocomplete jsi18n
    view_on_site app_list member_feed""".split()  # noqa: SIM905
ADMIN_TABLES = """auth_group accounts_member accounts_link accounts_account accounts_following
    ratings_tweet ratings_rating ratings_claim feed_neighborhood feed_score feed_rankingmodel
    moderation_report moderation_logentry""".split()  # noqa: SIM905
_VIEWS = ("changelist", "add", "change", "history", "delete", "deed")
ADMIN = {
    f"admin:{name}"
    for name in [*ADMIN_PAGES, *(f"{table}_{view}" for table in ADMIN_TABLES for view in _VIEWS)]
}


def routes(resolver=None, namespace=""):
    """Each pattern of the URLconf, under its full name."""
    for pattern in (resolver or get_resolver()).url_patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern, f"{pattern.namespace}:" if pattern.namespace else namespace)
        elif pattern.name or namespace != "admin:":  # The admin's nameless ones only redirect.
            yield f"{namespace}{pattern.name or pattern.pattern}", pattern


def urls(world):
    """A URL for every name. Where it takes an id, that is of one of the owner's things."""
    found = {}
    for name, pattern in routes():
        is_tables = name.removeprefix("admin:").rpartition("_")[0] in ADMIN_TABLES
        values = _row_values(name) if is_tables else world.values
        ids = {key: values[key] for key in pattern.pattern.regex.groupindex}
        query = ADDRESSES[name].query if name in ADDRESSES else "id={object_id}" * ("name" in ids)
        found[name] = reverse(name, kwargs=ids) + (query and f"?{query.format(**values)}")
    return found


def _row_values(name):
    """A row of that admin table, and a deed that staff can do there."""
    model = apps.get_model(*name.removeprefix("admin:").split("_")[:2])
    key = model.objects.order_by("pk").values_list("pk", flat=True).first()
    deeds = admin.site.get_model_admin(model).deeds
    return {"object_id": key or 1, "name": deeds[0].name if deeds else "none"}
