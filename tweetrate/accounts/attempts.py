"""The limit on guessing passwords. It is kept in the database, which all web processes share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from tweetrate.accounts.models import FailedSignIn
from tweetrate.base.clock import MINUTE, SECOND, now_us

MAX_FAILURES = 10
WINDOW_US = 15 * MINUTE


class TooManyFailures(ValidationError):
    def __init__(self, wait_seconds: int) -> None:
        minutes = math.ceil(wait_seconds / 60)
        super().__init__(
            f"The limit is {MAX_FAILURES} wrong passwords in {WINDOW_US // MINUTE} minutes. "
            f"Try again in {minutes} minute{'s' * (minutes > 1)}."
        )
        self.wait_seconds = wait_seconds


@contextmanager
def password_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Check a password inside this, and raise if it is wrong. Use it outside any transaction."""
    # Keyed, since people do type their password as their name.
    named = f"{client_network(request)} {username}"
    key = salted_hmac("sign-in", named, algorithm="sha256").hexdigest()
    now = now_us()
    failures = FailedSignIn.objects.filter(
        key=key, tried_us__range=(now - WINDOW_US, now + WINDOW_US)
    )
    times = sorted(failures.values_list("tried_us", flat=True))
    if len(times) >= MAX_FAILURES:
        raise TooManyFailures(math.ceil((times[-MAX_FAILURES] + WINDOW_US - now + 1) / SECOND))
    # It counts as failed from the start, so that guesses sent at once cannot pass the limit.
    attempt = FailedSignIn.objects.create(key=key, tried_us=now)
    if failures.count() > MAX_FAILURES:
        attempt.delete()
        raise TooManyFailures(WINDOW_US // SECOND)
    yield
    failures.delete()


def client_network(request: HttpRequest) -> str:
    """The nearest address that is no trusted proxy. One IPv6 client has a whole /64."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    client = None
    for hop in reversed([*forwarded, request.META.get("REMOTE_ADDR", "")]):
        try:
            client = _address(hop)
        except ValueError:
            break
        if not any(client in proxies for proxies in settings.TRUSTED_PROXIES):
            break
    if isinstance(client, IPv6Address):
        return str(IPv6Network((int(client), 64), strict=False))
    return str(client)


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.strip())
    return getattr(address, "ipv4_mapped", None) or address
