from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.urls import get_resolver

from tweetrate.base.processes import ChildCommand
from tweetrate.operations.listening import add_address_options, address_check, web_serve


class Command(ChildCommand):
    help = "Run the web server alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_options(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        address = address_check(host, port)
        web_serve(partial(_application, address), address, port)


def _application(address: str) -> Any:
    from tweetrate.wsgi import application  # Sets Django up in each web worker.

    if not settings.PUBLIC_URL and address not in ("127.0.0.1", "::1"):
        # On a LAN with no TWEETRATE_URL, we cannot know by which name members reach us.
        settings.ALLOWED_HOSTS = ["*"]
    get_resolver().reverse_dict  # noqa: B018 (imports every view)
    return application
