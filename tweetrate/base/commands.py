from typing import Any

from django.apps import apps
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.sql import emit_post_migrate_signal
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
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if set(connection.introspection.table_names()) - {executor.recorder.Migration._meta.db_table}:
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    else:
        _tables_create(executor)


def _tables_create(executor: MigrationExecutor) -> None:
    """An empty database gets today's tables at once: replaying every migration takes seconds."""
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for app, name in executor.loader.disk_migrations:
            executor.recorder.record_applied(app, name)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
