"""Plain SQL that SQLite and PostgreSQL both run, for the paths where the ORM costs too much."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from numpy.typing import NDArray

T = TypeVar("T")

# SQLite takes 32,766 parameters in a statement.
_ROWS_A_STATEMENT = 1000
# From here up, PostgreSQL's COPY is quicker than placeholders, even through a temporary table.
_FEWEST_COPIED = 200
# With more parameters, a query is bulk work, which should be planned for its own values.
_MOST_PREPARED = 50


def _run(statement: str, params: Sequence[Any], most_prepared: float = _MOST_PREPARED) -> Any:
    """The cursor that ran the statement."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    cursor = database.cursor()
    if database.vendor == "postgresql" and 0 < len(params) <= most_prepared:
        # Planning costs more than running these. Unlike Django's cursor, psycopg's keeps plans.
        cursor.cursor = database.Database.Cursor(database.connection)
    cursor.execute(statement, params)
    return cursor


def rows(statement: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with _run(statement, params) as cursor:
        return cursor.fetchall()


def execute(statement: str, params: Sequence[Any] = ()) -> int:
    """Returns how many rows were written."""
    with _run(statement, params) as cursor:
        return cursor.rowcount


def columns(statement: str, params: Sequence[Any] = ()) -> NDArray[np.int64]:
    """The answer of a query for integers, as (columns, rows)."""
    with _run(statement, params) as cursor:
        width = len(cursor.description)
        flat = np.fromiter(chain.from_iterable(cursor.fetchall()), np.int64)
    return flat.reshape(-1, width).T.copy()


def marks(values: Sequence[Any]) -> str:
    """Placeholders for `IN (...)`."""
    return ", ".join(["%s"] * len(values)) or "NULL"


def listed(numbers: Iterable[int]) -> str:
    """Whole numbers for `IN (...)`. Thousands of placeholders cost more than most statements do."""
    return ", ".join(f"{number:d}" for number in numbers) or "NULL"


def batches(values: Sequence[T], size: int = 5000) -> Iterator[Sequence[T]]:
    for start in range(0, len(values), size):
        yield values[start : start + size]


def key_ranges(model: type[models.Model], size: int = 200_000) -> Iterator[tuple[int, int]]:
    """(first, last) keys that cut a table into parts of `size` rows, however sparse the keys."""
    keys = model._default_manager.order_by("pk").values_list("pk", flat=True)
    first = keys.first()
    while first is not None:
        following = list(keys.filter(pk__gte=first)[size : size + 1])
        yield first, following[0] - 1 if following else 2**63 - 1
        first = following[0] if following else None


def insert(
    model: type[models.Model], names: str, values: Sequence[Sequence[Any]], conflict: str = ""
) -> int:
    """Insert rows in their order. In the ON CONFLICT clause, the row already there is `old`.

    Returns how many rows were written.
    """
    table = model._meta.db_table
    head = f"INSERT INTO {table} AS old ({names})"
    tail = f"ON CONFLICT {conflict}" if conflict else ""
    if len(values) >= _FEWEST_COPIED and connection.vendor == "postgresql":
        if not conflict:
            return _copy(f"{table} ({names})", values)
        with transaction.atomic(savepoint=False):
            execute(f"CREATE TEMP TABLE staged AS SELECT {names} FROM {table} LIMIT 0")
            _copy("staged", values)
            written = execute(f"{head} SELECT * FROM staged {tail}")
            execute("DROP TABLE staged")
        return written
    written = 0
    for batch in batches(values, _ROWS_A_STATEMENT):
        placeholders = ", ".join([f"({marks(batch[0])})"] * len(batch))
        params = list(chain.from_iterable(batch))
        with _run(f"{head} VALUES {placeholders} {tail}", params, math.inf) as cursor:
            written += cursor.rowcount
    return written


def _copy(target: str, values: Sequence[Sequence[Any]]) -> int:
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for row in values:
            copy.write_row(row)
    return len(values)


def overwrite(names: str) -> str:
    """The action of an ON CONFLICT clause that takes these columns from the new row."""
    return "DO UPDATE SET " + ", ".join(f"{name} = excluded.{name}" for name in names.split(", "))


def statistics_refresh() -> None:
    """After a bulk load, PostgreSQL plans for empty tables until its own sweep comes by."""
    if connection.vendor == "postgresql":
        execute("ANALYZE")


def for_update() -> str:
    """The suffix that locks the selected rows. A SQLite transaction has the whole file locked."""
    return "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""
