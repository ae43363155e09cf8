"""The busy tables keep time as Unix microseconds, which load into arrays with no parsing."""

import time
from datetime import UTC, datetime, timedelta

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now_us() -> int:
    return time.time_ns() // 1000


def to_us(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_us(microseconds: int) -> datetime:
    return _EPOCH + microseconds * _MICROSECOND


def format_us(microseconds: int) -> str:
    return from_us(microseconds).isoformat().replace("+00:00", "Z")


def parse_us(text: object) -> int:
    """Read an ISO 8601 time, as UTC if it names no zone. Raises ValueError."""
    try:
        moment = datetime.fromisoformat(text)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("Expected an ISO 8601 time, such as 2026-05-01T12:00:00Z.") from None
    return to_us(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
