"""Every API error is JSON with a `detail` sentence."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

logger = logging.getLogger(__name__)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed a request: %s", error)
        detail = "The database is not available. It is safe to send this again."
        return Response({"detail": detail}, status=503, headers={"Retry-After": "5"})
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "A request body may be up to 4 MB."}, status=413)
    if isinstance(error, ValidationError):
        return Response({"detail": next(_sentences(error.detail)), "errors": error.detail}, 400)
    return exception_handler(error, context)


def _sentences(detail: Any, path: tuple[Any, ...] = ()) -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{'.'.join(map(str, path))}: {detail}" if path else detail
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        in_messages = isinstance(detail, list) and isinstance(inner, str)
        yield from _sentences(inner, path if in_messages else (*path, key))
