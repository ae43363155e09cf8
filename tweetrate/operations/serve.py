"""`tweetrate serve`: migrate, then run the web server, the Celery workers and beat."""

import signal
import socket
import sys
import threading
from contextlib import suppress

import django
from django.conf import settings
from filelock import FileLock, Timeout

from tweetrate.base.processes import Child, children_stop, loading, migration_lock
from tweetrate.operations.web import address_check, address_parser


def main(argv: list[str]) -> None:
    parser = address_parser("serve", "Migrate, then run the web server, the workers and beat.")
    parser.add_argument("--demo", action="store_true", help="load a made-up community")
    options = parser.parse_args(argv)
    address = address_check(options.host, options.port)
    try:
        with FileLock(settings.DATA_DIR / "serve.lock", blocking=False):
            _serve(address, options.port)
    except Timeout:
        sys.exit(f"tweetrate: another server is using {settings.DATA_DIR}.")


def _serve(address: str, port: int) -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    children: list[Child] = []
    try:
        # The web server loads while we do, and answers once the lock is free.
        with migration_lock(), loading():
            children.append(Child("web", "--host", address, "--port", str(port)))
            welcome = _prepare(address, port)
        while not _is_listening(address, port) and not stop.wait(0.05):
            if children[0].process.poll() is not None:
                sys.exit("tweetrate: the web server did not start.")
        print(welcome, flush=True)
        children += _celery_start()
        while not stop.wait(1):
            for child in children:
                child.revive()
    finally:
        children_stop(children)


def _prepare(address: str, port: int) -> str:
    django.setup()
    from tweetrate.operations.welcome import install_prepare

    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return install_prepare(
        settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    )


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
