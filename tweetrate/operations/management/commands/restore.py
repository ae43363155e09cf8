from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from tweetrate.accounts.models import Member
from tweetrate.base.commands import DatabaseCommand
from tweetrate.operations.backups import BackupError, backup_restore
from tweetrate.ratings.models import Tweet


class Command(DatabaseCommand):
    help = "Load a backup, made on SQLite or PostgreSQL, into either."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the data that is there"
        )

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        if not overwrite and (Member.objects.exists() or Tweet.objects.exists()):
            raise CommandError("This database holds data. To replace all of it, pass --overwrite.")
        try:
            backup_restore(file)
        except BackupError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(f"Restored {Member.objects.count()} members.")
