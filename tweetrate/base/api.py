"""Parsing, rendering and fields that all API views share."""

from collections.abc import Mapping
from typing import IO, Any

import orjson
from rest_framework import exceptions, negotiation, parsers, renderers, serializers

from tweetrate.base.values import parse_handle, parse_id


class TooLarge(exceptions.APIException):
    status_code = 413


class ObjectParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None
        if not isinstance(data, dict):
            raise exceptions.ParseError("Expected a JSON object.")
        return data


class JSONRenderer(renderers.JSONRenderer):
    def render(self, data: Any, *context: Any, **named: Any) -> bytes:
        options = orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS
        return b"" if data is None else orjson.dumps(data, default=str, option=options)


class Negotiation(negotiation.DefaultContentNegotiation):
    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        """Where there is no choice, reading the Accept header would only cost time."""
        if len(renderers) == 1:
            return renderers[0], renderers[0].media_type
        return super().select_renderer(request, renderers, format_suffix)


class IdField(serializers.CharField):
    """An X id: a string in JSON, an int in Python."""

    def parse(self, data: object) -> int | str:
        return parse_id(data)

    def to_internal_value(self, data: object) -> Any:
        try:
            return self.parse(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class HandleField(IdField):
    def parse(self, data: object) -> str:
        return parse_handle(data)
