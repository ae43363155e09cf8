"""`tweetrate simulate`, `reproduce` and `generate`."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Any

from recommender import simulator
from recommender.simulator.arguments import parse
from recommender.simulator.options import SimulationError


def main(argv: list[str]) -> int:
    """Run the subcommand that argv begins with, and return the exit status."""
    try:
        arguments = parse(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    command = arguments.pop("command")
    try:
        if command == "generate":
            _generate(**arguments)
        else:
            _experiment(command, arguments)
    except SimulationError as error:
        print(f"tweetrate {command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _generate(folder: Path, **size: Any) -> None:
    # Imported late, so that help needs no numerical library.
    from recommender.simulator.community import generate
    from recommender.simulator.community.saving import save

    try:
        written = save(generate(**size), folder)
    except ValueError as error:
        raise SimulationError(str(error)) from error
    except OSError as error:
        raise SimulationError(f"cannot write into {folder}: {error.strerror or error}") from error
    for path, rows in written.items():
        print(f"Wrote {path}: {rows:,} made-up rows")


def _experiment(command: str, arguments: dict[str, Any]) -> None:
    path, report, as_json = (arguments.pop(name, None) for name in ("file", "report", "json"))
    if report:
        _check_writable(report, [path, arguments.get("items"), arguments.get("follows")])
    arguments |= dict(arguments.pop("set", ()))
    # Whatever a model prints must not end up among the results.
    with contextlib.redirect_stdout(sys.stderr):
        outcome = getattr(simulator, command)(path, **{"progress": True} | arguments)
    try:
        print(outcome.to_json() if as_json else outcome, flush=True)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does; the report is still wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if report:
        try:
            report.write_text(outcome.to_html(), encoding="utf-8")
        except OSError as error:
            raise SimulationError(f"cannot write {report}: {error.strerror}") from error
        print(f"Wrote {report}", file=sys.stderr)


def _check_writable(report: Path, inputs: list[Path | None]) -> None:
    """Before the work, which may take minutes."""
    if any(each and each.resolve() == report.resolve() for each in inputs):
        raise SimulationError(f"the report would overwrite {report}, which is being read")
    if report.is_dir() or not report.parent.is_dir():
        raise SimulationError(f"cannot write {report}: name a file in a folder that exists")
    if not os.access(report if report.exists() else report.parent, os.W_OK):
        raise SimulationError(f"cannot write {report}: permission denied")
