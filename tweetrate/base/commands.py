from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from tweetrate.base.processes import migration_lock


class QuickCommand(BaseCommand):
    # They take a quarter of a second, and `tweetrate check` runs them.
    requires_system_checks: list[str] = []


class DatabaseCommand(QuickCommand):
    """A command that migrates first, and so works on a new data folder."""

    def execute(self, *args: Any, **options: Any) -> Any:
        with migration_lock():
            database_migrate()
        return super().execute(*args, **options)


def database_migrate() -> None:
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise CommandError(f"Cannot open the database (see DATABASE_URL): {error}") from error
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
