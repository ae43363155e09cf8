"""The settings behind signing in, given the operator's keys for X, if any."""

from typing import Any


def apps(client_id: str) -> list[str]:
    return []


def middleware(client_id: str) -> list[str]:
    return []


def options(client_id: str, client_secret: str) -> dict[str, Any]:
    return {}
