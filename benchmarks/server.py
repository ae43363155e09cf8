"""The server's commands, API, tasks, pages and admin, at several sizes, on both databases."""

import argparse

from benchmarks import admin, api, calls, commands
from benchmarks.installs import DATABASES, loaded_install, stream_of

_PARTS = ("start", "import", "upkeep", "api", "calls", "admin")
_IMPORTED_ROWS = 1_000_000


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--members", type=int, nargs="+", default=[30, 5000, 50_000])
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    options = parser.parse_args(argv)
    if "start" in options.parts:
        print("Starting and idling")
        commands.start_and_idle()
    for database in options.databases:
        if "import" in options.parts:
            print(database)
            commands.import_beside_bulk_load(
                database, stream_of(14_500, options.seed)[:_IMPORTED_ROWS]
            )
        for members in options.members if set(options.parts) - {"start", "import"} else ():
            votes = stream_of(members, options.seed)
            print(f"{database}, {members:,} members, {len(votes):,} votes")
            with loaded_install(database, votes) as server:
                if "upkeep" in options.parts:
                    commands.upkeep(server, database)
                if "api" in options.parts:
                    api.measure(server, database, votes, options.seed)
                if "calls" in options.parts:
                    calls.measure(server, votes, options.seed)
                if "admin" in options.parts:
                    admin.measure(server, options.seed)


if __name__ == "__main__":
    main()
