import logging
import re

# PostgreSQL's errors quote the failed statement or row, which may hold a tweet or a token's digest.
_QUOTED_DATA = re.compile(r"^(DETAIL|CONTEXT|LINE \d+):.*?(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)


class DiscreetFormatter(logging.Formatter):
    """Keeps members' data out of the log, and stops a message from posing as a further entry."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        entry = _QUOTED_DATA.sub(r"\1: (left out)", super().format(record))
        return "\n  ".join(entry.splitlines()).replace("\x1b", "\\x1b")
