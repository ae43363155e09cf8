import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from tweetrate.accounts.models import Member
from tweetrate.base.commands import DatabaseCommand
from tweetrate.operations.backups import backup_write


class Command(DatabaseCommand):
    help = "Write the whole database to a new file. The server may be up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Choose another name.")
        try:
            # Under its own name the file is always whole.
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                partial = Path(folder, "backup")
                partial.touch(mode=0o600)
                with partial.open("wb") as opened:
                    backup_write(opened)
                    opened.flush()
                    os.fsync(opened.fileno())
                partial.rename(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}, with {Member.objects.count()} members.")
