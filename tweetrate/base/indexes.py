"""Filling an empty table is several times quicker with its indexes made afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, models

from tweetrate.base import sql
from tweetrate.base.ticks import next_tick

# For one table, the statements that drop and make each foreign key and each index but the unique.
_STATEMENTS = {
    "postgresql": """
        SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
               format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
                      pg_get_constraintdef(oid))
        FROM pg_constraint WHERE contype = 'f' AND conrelid = %s::regclass
        UNION ALL SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
        FROM pg_index WHERE NOT indisunique AND indrelid = %s::regclass""",
    "sqlite": """
        SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
        WHERE tbl_name = %s
          AND name IN (SELECT name FROM pragma_index_list(%s) WHERE NOT "unique")""",
}


@contextmanager
def unindexed(tables: Sequence[type[models.Model]]) -> Iterator[int]:
    """Holds the clock, and keeps all others from these tables until it ends. Yields the tick."""
    with next_tick() as tick:
        if connection.vendor == "postgresql":
            connection.check_constraints()  # It alters no table that has checks pending.
        names = (table._meta.db_table for table in tables)
        pairs = [
            pair for name in names for pair in sql.rows(_STATEMENTS[connection.vendor], [name] * 2)
        ]
        for drop, _ in pairs:
            sql.execute(drop)
        yield tick
        for _, make in pairs:
            sql.execute(make)
