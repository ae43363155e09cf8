from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


class DatabaseCommand(BaseCommand):
    """A command that migrates first, and so works on a new data folder."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with FileLock(settings.DATA_DIR / "migrate.lock"):
                _migrate()
        except OperationalError as error:
            raise CommandError(f"Cannot open the database (see DATABASE_URL): {error}") from error
        return super().execute(*args, **options)


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
