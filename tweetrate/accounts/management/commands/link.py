from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Link, Member
from tweetrate.base.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Print a link that works once: to create the staff account, to join, or for a password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("purpose", choices=["setup", "invite", "reset"])
        parser.add_argument("name", nargs="?", default="", help="reset: the member's user name")

    def handle(self, *, purpose: str, name: str, **options: Any) -> None:
        if (purpose == Link.Purpose.RESET) != bool(name):
            raise CommandError("Write `link reset NAME`, `link invite` or `link setup`.")
        member = Member.objects.filter(username=name).first() if name else None
        if name and member is None:
            raise CommandError(f"There is no member {name!r}.")
        if member and not member.is_active:
            raise CommandError(f"The member {name!r} is deactivated.")
        owners = Member.objects.filter(is_superuser=True)
        if purpose == Link.Purpose.SETUP and (owner := owners.first()):
            raise CommandError(f"The server is set up. Locked out? Use `link reset {owner}`.")
        if not settings.PUBLIC_URL:
            self.stderr.write("TWEETRATE_URL is not set: put the server's address before this.")
        self.stdout.write(settings.PUBLIC_URL + link_create(Link.Purpose(purpose), member=member))
