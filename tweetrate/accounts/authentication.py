"""Knowing a member by their API token."""

import re
from contextlib import suppress

from django.db import OperationalError
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from tweetrate.accounts.models import Member, Token
from tweetrate.accounts.tokens import digest_of
from tweetrate.base import sql
from tweetrate.base.clock import HOUR, now_us

_VERSION = re.compile(r"[0-9]{1,5}(\.[0-9]{1,5}){0,3}")


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


class BearerAuthentication(BaseAuthentication):
    """Gives a member whose other fields load on first use, and the token's id."""

    def authenticate(self, request: Request) -> tuple[Member, int] | None:
        if (secret := bearer_secret(request)) is None:
            return None
        found = sql.rows(
            """SELECT t.id, t.member_id, t.version, t.used_us
               FROM accounts_token t JOIN accounts_member m ON m.id = t.member_id
               WHERE t.digest = %s AND m.is_active""",
            [digest_of(secret)],
        )
        if not found:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        token_id, member_id, known_version, used_us = found[0]
        sent = request.META.get("HTTP_X_TWEETRATE_VERSION", "")
        version = sent if _VERSION.fullmatch(sent) else known_version
        if version != known_version or abs(now_us() - used_us) > HOUR:
            with suppress(OperationalError):  # A full disk must not stop reading.
                _note_use(token_id, member_id, version)
        return Member.from_db("default", ["id"], [member_id]), token_id

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _note_use(token_id: int, member_id: int, version: str) -> None:
    Token.objects.filter(pk=token_id).update(used_us=now_us(), version=version)
    if version:
        Member.objects.filter(pk=member_id).update(extension_version=version)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
