"""The web server, and the address where it listens."""

import socket
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

# Enough that a slow upload or download holds nobody up.
_THREADS = 4


def add_address_options(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    parser.add_argument("--port", type=int, default=8000)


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
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None
    return str(address[0])


def site_url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"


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
