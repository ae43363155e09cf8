"""Checks for the ids, handles and text that clients send."""

import re

MAX_ID = 2**63 - 1

_DIGITS = re.compile(r"[0-9]{1,19}")
_HANDLE = re.compile(r"@?([A-Za-z0-9_]{1,20})")
# PostgreSQL and XML cannot hold these, and half a surrogate pair cannot be encoded at all.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_id(value: object) -> int:
    """Read a tweet's or account's id. Raises ValueError."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        raise ValueError("Send the id as a string: a JSON number loses its last digits.")
    if not isinstance(value, str) or not _DIGITS.fullmatch(value) or int(value) > MAX_ID:
        raise ValueError(f"Expected a string of digits, up to {MAX_ID}.")
    return int(value)


def parse_handle(value: object) -> str:
    """Read an X handle, with or without its @. Raises ValueError."""
    if not isinstance(value, str) or not (match := _HANDLE.fullmatch(value.strip())):
        raise ValueError("Expected an X handle: up to 20 letters, digits and underscores.")
    return match[1]


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
