"""The whole database as one zip file that SQLite and PostgreSQL can both load.

It holds manifest.json and, for each table, lines of JSON that each list some rows.
"""

import base64
import json
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

import orjson
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

from tweetrate.base import sql
from tweetrate.base.indexes import unindexed
from tweetrate.base.models import Clock

FORMAT = {"format": "tweetrate-backup", "version": 1}
_MANIFEST = "manifest.json"
_ROWS_A_LINE = 5000
_PLAIN_FIELDS = (models.IntegerField, models.FloatField, models.CharField, models.TextField)


class BackupError(Exception):
    pass


def backup_write(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
        archive.writestr(_MANIFEST, json.dumps(_manifest(), indent=1))
        for model in _tables():
            rows = model._base_manager.order_by("pk").values_list(*_columns(model))
            # A stolen backup must not hold live sign-ins.
            remaining = (rows.none() if model is Session else rows).iterator(_ROWS_A_LINE)
            with archive.open(_file_name(model), "w", force_zip64=True) as lines:
                while batch := list(islice(remaining, _ROWS_A_LINE)):
                    lines.write(orjson.dumps(batch, default=_base64) + b"\n")


def backup_restore(path: Path) -> None:
    """Replace every table, in one transaction: a bad file changes nothing."""
    try:
        with zipfile.ZipFile(path) as archive:
            _manifest_check(json.loads(archive.read(_MANIFEST)))
            with unindexed(_tables()) as tick:
                _tables_replace(archive)
                # Ticks never go back, or rows from a running worker would refuse all later writes.
                tick += Clock.objects.get_or_create(pk=1)[0].tick
                Clock.objects.update(tick=tick, epoch=uuid.uuid4())
        sql.statistics_refresh()
    except OSError as error:
        raise BackupError(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise BackupError(f"{path} is damaged, or not a TweetRate backup: {error}") from error


def _tables_replace(archive: zipfile.ZipFile) -> None:
    operations, tables = connection.ops, _tables()
    for statement in operations.sql_flush(no_style(), [one._meta.db_table for one in tables]):
        sql.execute(statement)
    for model in tables:
        fields = _fields(model)
        names = ", ".join(operations.quote_name(str(field.column)) for field in fields)
        readers = [(place, read) for place, one in enumerate(fields) if (read := _reader(one))]
        with archive.open(_file_name(model)) as lines:
            for rows in map(orjson.loads, lines):
                for place, read in readers:
                    for row in rows:
                        row[place] = None if row[place] is None else read(row[place])
                sql.insert(model, names, rows)
    for statement in operations.sequence_reset_sql(no_style(), tables):
        sql.execute(statement)


@contextmanager
def _snapshot() -> Iterator[None]:
    """One view of all tables that blocks no writer, which `atomic` would on SQLite."""
    sqlite = connection.vendor == "sqlite"
    sql.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        yield
    finally:
        sql.execute("ROLLBACK")


def _manifest() -> dict[str, Any]:
    latest = MigrationLoader(None).graph.leaf_nodes()
    columns = {_file_name(model): _columns(model) for model in _tables()}
    return {**FORMAT, "migrations": dict(latest), "columns": columns}


def _manifest_check(manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT["format"]:
        raise ValueError("its manifest names another format")
    if manifest != _manifest():
        raise BackupError("A later release of TweetRate made this backup. Upgrade, then restore.")


def _tables() -> list[type[models.Model]]:
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.managed and not model._meta.proxy]


def _fields(model: type[models.Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.generated]


def _columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in _fields(model)]


def _file_name(model: type[models.Model]) -> str:
    return f"{model._meta.db_table}.jsonl"


def _base64(value: bytes | memoryview) -> str:
    return base64.b64encode(value).decode()


def _reader(field: Any) -> Callable[[Any], Any] | None:
    """What turns this field's JSON into a query's parameter, where that takes anything."""
    if isinstance(field.target_field if field.is_relation else field, _PLAIN_FIELDS):
        return None
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)
