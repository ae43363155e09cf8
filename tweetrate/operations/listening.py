"""The web server's address."""

import socket
from argparse import ArgumentParser

from django.conf import settings
from django.core.management import CommandError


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
