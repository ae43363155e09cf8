import signal
import socket
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock, Timeout

from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Link, Member
from tweetrate.base.commands import DatabaseCommand
from tweetrate.base.processes import Child, children_stop
from tweetrate.operations.listening import add_address_options, address_check, site_url


class Command(DatabaseCommand):
    help = "Migrate, then run the web server, the Celery workers and beat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_options(parser)
        parser.add_argument("--demo", action="store_true", help="load a made-up community")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        address = address_check(host, port)
        try:
            with FileLock(settings.DATA_DIR / "serve.lock", blocking=False):
                self._serve(address, port)
        except Timeout:
            raise CommandError(f"Another server is using {settings.DATA_DIR}.") from None

    def _serve(self, address: str, port: int) -> None:
        welcome = _welcome(site_url(address, port))
        connection.close()
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stop.set())
        children = [Child("web", "--host", address, "--port", str(port))]
        try:
            # The web server gets the cores to itself until it is up.
            while not _is_listening(address, port) and not stop.wait(0.05):
                if children[0].process.poll() is not None:
                    raise CommandError("The web server did not start.")
            print(welcome, flush=True)
            children += _celery_start()
            while not stop.wait(1):
                for child in children:
                    child.revive()
        finally:
            children_stop(children)


def _welcome(url: str) -> str:
    lines = [f"TweetRate is at {url}, with its data in {settings.DATA_DIR}. Ctrl-C stops it."]
    if settings.DEMO:
        from tweetrate.operations.demo import demo_prepare  # Too slow to import for every start.

        link = link_create(Link.Purpose.SIGN_IN, member=demo_prepare())
        lines.append(f"All of this community is made up. Sign in to it: {url}{link}")
    elif not Member.objects.filter(is_superuser=True).exists():
        Link.objects.filter(purpose=Link.Purpose.SETUP).delete()
        lines.append(f"Create the staff account: {url}{link_create(Link.Purpose.SETUP)}")
    return "\n".join(lines)


def _is_listening(address: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((address, port), timeout=1):
        return True
    return False


def _celery_start() -> list[Child]:
    from tweetrate.celery import QUEUES
    from tweetrate.operations.broker import broker_reset

    if not settings.REDIS_URL:
        broker_reset()
    return [*(Child("worker", queue) for queue in QUEUES), Child("beat")]
