import pytest

# Every table's columns, constraints and indexes, and what else migrating leaves behind.
_DESCRIBE = """
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
look, cursor = connection.introspection, connection.cursor()

def described(table):
    columns = look.get_table_description(cursor, table)
    columns = [(one.name, one.type_code, one.null_ok, one.default) for one in columns]
    return [*columns, *look.get_constraints(cursor, table).values()]

print(json.dumps([
    *(f"{table}: {line}" for table in look.table_names() for line in described(table)),
    *map(str, MigrationRecorder(connection).applied_migrations()),
    *Permission.objects.values_list("codename", flat=True),
]))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_new_or_restored_database_has_the_tables_that_the_migrations_make(
    install, request, tmp_path, database
):
    def new():
        if database == "sqlite":
            return install()
        return install(DATABASE_URL=request.getfixturevalue("postgres").new_database())

    direct, migrated = new(), new()
    direct.run("backup", tmp_path / "backup")
    direct.run("restore", tmp_path / "backup")
    migrated.run("migrate")

    differences = set(direct.python(_DESCRIBE)) ^ set(migrated.python(_DESCRIBE))
    # Django's own migration gives this one key 64 bits, and its model 32.
    assert {line for line in differences if "auth_group_permissions: ('id'" not in line} == set()
