"""Child processes that come back when they die, and never outlive their parent."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

import tweetrate

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 3


class Child:
    """One `tweetrate` command, in a process group of its own so that Ctrl-C reaches only us."""

    def __init__(self, *words: str) -> None:
        self.words = words
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        # A checkout may not be installed, and the working folder may hold anything.
        root = str(Path(tweetrate.__file__).parent.parent)
        start = f"import sys; sys.path.append({root!r}); from tweetrate.cli import main; main()"
        command = [sys.executable, "-P", "-c", start, *self.words, "--supervised"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    def revive(self) -> None:
        if self.process.poll() is not None:
            logger.error("%s ended (%d). Starting it again.", self.words, self.process.returncode)
            self.kill()
            self.process = self._start()

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


def children_stop(children: list[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(deadline - time.monotonic())
        child.kill()  # Every task is safe to kill.


class ChildCommand(BaseCommand):
    """A long-running command that `serve` may start."""

    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        parser: ArgumentParser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        if options["supervised"]:
            threading.Thread(target=_end_with_parent, daemon=True).start()
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        return super().execute(*args, **options)


def _end_with_parent() -> None:
    # The parent holds the other end of this pipe, which closes however the parent ends.
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)
