from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Member
from tweetrate.accounts.tokens import token_create
from tweetrate.base.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Print a new API token for a member."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the member's user name")
        parser.add_argument("--create", action="store_true", help="add the member if they are new")

    def handle(self, *, name: str, create: bool, **options: Any) -> None:
        member = Member.objects.filter(username=name).first()
        if member is None and not create:
            raise CommandError(f"There is no member {name!r}. Add them with --create.")
        member = member or _member_add(name)
        if not member.is_active:
            raise CommandError(f"The member {name!r} is deactivated.")
        list_request(member.pk)
        self.stdout.write(token_create(member, "Command line"))


def _member_add(name: str) -> Member:
    member = Member(username=name)
    member.set_unusable_password()
    try:
        member.full_clean()
    except ValidationError as error:
        raise CommandError(f"{name!r}: {' '.join(error.messages)}") from None
    member.save()
    return member
