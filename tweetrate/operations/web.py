"""`tweetrate web`: the web server alone. Only its workers set Django up, which saves a second."""

import multiprocessing
import os
import socket
import sys
import threading
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from tweetrate.base.processes import loading, migration_lock

# Enough that a slow upload or download holds nobody up.
_THREADS = 4


def main(argv: list[str]) -> None:
    options = address_parser("web", "Run the web server alone.").parse_args(argv)
    address = address_check(options.host, options.port)
    web_serve(partial(_application, address), address, options.port)


def address_parser(command: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(f"tweetrate {command}", description=description, allow_abbrev=False)
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    parser.add_argument("--port", type=int, default=8000)
    return parser


def address_check(host: str, port: int) -> str:
    """Return the host's IP address, once it is known that we can listen there.

    Granian would share a busy port with its owner without a word.
    """
    try:
        if not 0 < port < 65_536:
            raise OSError("a port is a number from 1 to 65535")
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server(address, family=family).close()
    except OSError as error:
        sys.exit(f"tweetrate: cannot listen on {host}, port {port}: {error}")
    return str(address[0])


def web_serve(load: Callable[[], Any], address: str, port: int) -> None:
    """Serve the WSGI application that `load` returns, until told to stop."""
    server = Granian(
        "tweetrate",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=settings.WEB_WORKERS,
        blocking_threads=_THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=load, wrap_loader=False)


def _application(address: str) -> Any:
    """Runs in each worker."""
    threading.Thread(target=_end_with_server, daemon=True).start()
    with loading():
        from django.urls import reverse

        from tweetrate.wsgi import application

        reverse("healthz")  # Imports every view now, and not in the first request.
    if not settings.PUBLIC_URL and address not in ("127.0.0.1", "::1"):
        # On a LAN with no TWEETRATE_URL, we cannot know by which name members reach us.
        settings.ALLOWED_HOSTS = ["*"]
    with migration_lock():  # `serve` migrates while we load.
        return application


def _end_with_server() -> None:
    """A worker left behind by a killed server would keep its port."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
