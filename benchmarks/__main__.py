"""Run every benchmark, or the named ones, each in a process of its own."""

import argparse
import secrets
import subprocess
import sys

NAMES = (
    "neighbors",
    "ranking",
    "graph",
    "files",
    "simulator",
    "server",
    "pages",
    "archive",
    "extension",
    "load",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10_000), help="default: fresh"
    )
    options = parser.parse_args()
    for name in options.names or NAMES:
        print(f"\n== {name}, seed {options.seed}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", "--seed", str(options.seed)]
        if status := subprocess.call(command):
            sys.exit(status)


main()
