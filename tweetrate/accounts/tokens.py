"""API tokens, of which only a digest is kept."""

import hashlib
import secrets

from tweetrate.accounts.models import Member


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def token_create(member: Member, name: str) -> str:
    secret = secrets.token_hex(32)
    member.tokens.create(digest=digest_of(secret), name=name)
    return secret
