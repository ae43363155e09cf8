"""Child processes that come back when they die, and never outlive their parent."""

import gc
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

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
        start = f"import sys; sys.path.append({root!r}); import tweetrate.cli as c; c.child_main()"
        command = [sys.executable, "-P", "-c", start, *self.words]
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


def parent_watch() -> None:
    """In a child: end, with all of our own children, when the parent does."""

    def watch() -> None:
        # The parent holds the other end of this pipe, which closes however the parent ends.
        os.read(sys.stdin.fileno(), 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def migration_lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "migrate.lock")


@contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects that last, and the collector would walk them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
