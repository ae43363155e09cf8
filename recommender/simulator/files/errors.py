"""What can be wrong with a file, or with one of its rows."""

from typing import NamedTuple


class FileError(ValueError):
    """The file cannot be read without guessing. `line` is None when no one line is at fault."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")
        self.line = line


class Rejected(NamedTuple):
    """A row that was left out."""

    line: int
    cause: str


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, and with no control character for a terminal to obey."""
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")
