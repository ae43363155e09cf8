"""Reads settings from environment variables. A bad one stops the start, and is named."""

import difflib
import ipaddress
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

T = TypeVar("T")
D = TypeVar("D")

_known: set[str] = set()


def setting(name: str, parse: Callable[[str], T], default: D) -> T | D:
    _known.add(name)
    text = os.environ.get(name, "").strip()
    try:
        return parse(text) if text else default
    except (ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{name}: {error}") from error


def refuse_unknown() -> None:
    """A misspelt name would otherwise leave its default silently in force."""
    for name in os.environ:
        if name.startswith("TWEETRATE_") and name not in _known:
            nearest = difflib.get_close_matches(name, _known, n=1, cutoff=0)[0]
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean {nearest}?")


def switch(text: str) -> bool:
    if text.lower() not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise ValueError(f"expected on or off, not {text!r}")
    return text.lower() in ("on", "true", "yes", "1")


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def address(text: str) -> str:
    url = urlsplit(text.lower())
    extras = url.path.strip("/") or url.query or url.fragment or url.username
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or extras:
        raise ValueError("expected an address with no path, such as https://tweetrate.example.org")
    return f"{url.scheme}://{url.netloc}".removesuffix(":443" if url.scheme == "https" else ":80")


def networks(text: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(part) for part in text.replace(",", " ").split()]


def database(text: str) -> dict[str, Any]:
    if urlsplit(text).scheme not in ("postgres", "postgresql", "sqlite"):
        raise ValueError("expected postgres://USER:PASSWORD@HOST/NAME or sqlite:///PATH")
    config = environ.Env.db_url_config(text)
    if config["NAME"] in ("", ":memory:"):
        raise ValueError("it names no database")
    return config


def redis_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in ("redis", "rediss") or not url.hostname or url.port == 0:
        raise ValueError("expected redis://HOST:PORT/NUMBER")
    return text


def secret(text: str) -> str:
    if len(text) < 50:
        raise ValueError("expected at least 50 random characters")
    return text


def stored_secret(folder: Path) -> str:
    """Make the data folder and its secret key if they are new, and return the key."""
    path = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "secret_key.lock"):
            if not path.exists() or not path.stat().st_size:
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"TWEETRATE_DATA_DIR: {error}") from error
